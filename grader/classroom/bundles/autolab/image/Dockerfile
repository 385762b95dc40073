# Your Tango's own image, which has the autodriver, with warplab and the compiler added.
ARG BASE=autograding_image
FROM ${BASE}
COPY . /tmp/warplab
RUN sh /tmp/warplab/install.sh && rm -rf /tmp/warplab /var/lib/apt/lists/*
