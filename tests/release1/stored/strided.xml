<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="warplab" tests="7" failures="1" errors="0" time="1.373">
  <testsuite name="blend" tests="7" failures="1" errors="0" skipped="1" time="1.373">
    <properties>
      <property name="score" value="40"/>
      <property name="max_score" value="100"/>
      <property name="backend" value="emulator"/>
      <property name="seed" value="7"/>
    </properties>
    <testcase name="build" classname="blend" file="solutions/blend/attempts/strided.cu">
      <system-out>0 of 0 points</system-out>
    </testcase>
    <testcase name="memory-safe" classname="blend" file="solutions/blend/attempts/strided.cu">
      <system-out>0 of 0 points</system-out>
    </testcase>
    <testcase name="race-free" classname="blend" file="solutions/blend/attempts/strided.cu">
      <system-out>0 of 0 points</system-out>
    </testcase>
    <testcase name="correct" classname="blend" file="solutions/blend/attempts/strided.cu">
      <system-out>30 of 30 points</system-out>
    </testcase>
    <testcase name="coalesced" classname="blend" file="solutions/blend/attempts/strided.cu" line="10">
      <failure message="32.0 sectors per request; 4 is ideal for 4-byte accesses">32.0 sectors per request; 4 is ideal for 4-byte accesses
4,160 write sectors, 8.12 times the 512 sectors that the job writes; the limit is 1.2 times, or 614
10,240 load sectors, 10.00 times the 1,024 sectors that the job loads; the allowed range is 1 to 2.5 times
strided.cu:10: Neighbouring lanes write 32 bytes apart, so each sector carries 4 useful bytes of 32.
strided.cu:10: Each sector of `smooth` is written in 8.0 pieces. L1 writes through, so every piece travels to L2 by itself, as a whole sector.
strided.cu:11: Neighbouring lanes write 32 bytes apart, so each sector carries 4 useful bytes of 32.
strided.cu:11: Each sector of `tally` is written in 8.0 pieces. L1 writes through, so every piece travels to L2 by itself, as a whole sector.
</failure>
      <system-out>0 of 40 points</system-out>
    </testcase>
    <testcase name="one-launch" classname="blend" file="solutions/blend/attempts/strided.cu" line="5">
      <skipped message="no points until coalesced passes"/>
      <system-out>0 of 20 points</system-out>
    </testcase>
    <testcase name="quantities" classname="blend" file="solutions/blend/attempts/strided.cu">
      <system-out>10 of 10 points</system-out>
    </testcase>
  </testsuite>
</testsuites>
