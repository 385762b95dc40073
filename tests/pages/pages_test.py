"""The HTML reports in a real browser. With SCREENSHOTS=FOLDER it also saves each page, light and dark."""

import os
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import CHECKOUT, warplab
from support.browser import CHROMIUM, Browser

MARKUP = Path(__file__).with_name("markup.cu")

# The least contrast, by the formula of WCAG 2, between any text outside a figure and what lies behind it.
LEAST_CONTRAST = """(() => {
  const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(v => v / 255)
      .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
      .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0);
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll('main :not(svg, svg *)')].filter(e => e.textContent).map(e => {
    const pair = [getComputedStyle(e).color, behind(e)].map(luminance);
    return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
  }));
})()"""

CLIPPED_LABELS = """[...document.querySelectorAll('figure text')].filter(text => {
  const box = text.getBBox(), view = text.ownerSVGElement.viewBox.baseVal;
  return box.x < -1 || box.y < -1 || box.x + box.width > view.width + 1 || box.y + box.height > view.height + 1;
}).map(text => text.textContent)"""


class PagesTest(unittest.TestCase):
    browser: Browser
    folder: Path
    pages: dict[str, Path]

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        hostile = cls.folder / '<svg onload="document.title=1">.cu'
        hostile.write_text(MARKUP.read_text())
        broken = cls.folder / "broken.cu"
        broken.write_text("#error <script>document.title = 'ran'</script>\n")
        last_wave = CHECKOUT / "solutions/fill-the-gpu/attempts/mistake-one-block-too-many.cu"
        commands: dict[str, list[str | Path]] = {
            "check": ["check", "transpose", hostile, "--junit", cls.folder / "junit.xml"],
            "broken": ["check", "transpose", broken],
            "waves": ["check", "fill-the-gpu", last_wave],
            "profile": ["profile", hostile],
        }
        cls.pages = {name: cls.folder / f"{name}.html" for name in commands}
        for name, command in commands.items():
            done = warplab(*command, "--backend", "emulator", "--html", cls.pages[name])
            assert done.returncode in (0, 1), done.stderr
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, name: str, scheme: str = "light", width: int = 1060) -> str:
        """Opens the page and all that is folded in it, and returns its text."""
        self.browser.open(self.pages[name], scheme, width)
        self.browser.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        return str(self.browser.evaluate("document.body.innerText"))

    def test_markup_in_source_names_and_messages_stays_text(self) -> None:
        for name in ("check", "profile", "broken"):
            with self.subTest(name):
                text = self.open(name)
                self.assertIn("<script>document.title", text)
                foreign = "document.querySelectorAll('main script, img, iframe, b, [onload], [onerror]').length"
                self.assertEqual(self.browser.evaluate(foreign), 0)
                self.assertNotEqual(self.browser.evaluate("document.title"), "ran")
                if name != "broken":
                    for words in ("turn<script>", "sweep<img>", "<b>&amp;</b>", '<svg onload="document.title=1">.cu'):
                        self.assertIn(words, text)

    def test_a_page_needs_nothing_but_itself(self) -> None:
        for name, page in self.pages.items():
            with self.subTest(name):
                self.open(name)
                requests = self.browser.announced("Network.requestWillBeSent")
                self.assertEqual([request["request"]["url"] for request in requests], [page.as_uri()])
                self.assertEqual(self.browser.announced("Log.entryAdded"), [])
                dead = "[...document.links].map(a => a.hash).filter(hash => !document.getElementById(hash.slice(1)))"
                self.assertEqual(self.browser.evaluate(dead), [])

    def test_every_picture_is_drawn_with_a_caption_and_no_label_cut_off(self) -> None:
        drawn = set()
        for name in self.pages:
            self.open(name)
            drawn |= set(
                self.browser.evaluate("""[...document.querySelectorAll('figure')].filter(figure =>
                    figure.querySelector('svg').getBBox().height > 20 && figure.lastChild.innerText.length > 20)
                    .map(figure => figure.className)""")
            )
            self.assertEqual(self.browser.evaluate(CLIPPED_LABELS), [], name)
        self.assertEqual(drawn, {"sectors", "banks", "traffic", "waves", "wrong-map", "series", "roofline"})

    def test_light_and_dark_are_both_legible(self) -> None:
        for name in self.pages:
            backgrounds = set()
            for scheme in ("light", "dark"):
                self.open(name, scheme)
                backgrounds.add(self.browser.evaluate("getComputedStyle(document.body).backgroundColor"))
                self.assertGreaterEqual(self.browser.evaluate(LEAST_CONTRAST), 4.5, (name, scheme))
                if folder := os.environ.get("SCREENSHOTS"):
                    self.browser.screenshot(Path(folder, f"{name}-{scheme}.png"))
            self.assertEqual(len(backgrounds), 2)

    def test_a_phone_does_not_scroll_sideways(self) -> None:
        for name in self.pages:
            self.open(name, width=380)
            self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 380, name)

    def test_the_keyboard_reaches_and_opens_a_source_line(self) -> None:
        self.browser.open(self.pages["check"])
        for _ in range(60):
            self.browser.press("Tab")
            if self.browser.evaluate("document.activeElement.matches('.source summary')"):
                break
        for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
            self.browser.press(key)
        self.assertIn("tile[x][y] = in[", self.browser.evaluate("document.activeElement.innerText"))
        visible = "document.activeElement.nextElementSibling.checkVisibility()"
        self.assertFalse(self.browser.evaluate(visible))
        self.browser.press("Enter")
        self.assertTrue(self.browser.evaluate(visible))

    def test_junit_parses_and_adds_up(self) -> None:
        (suite,) = ElementTree.parse(self.folder / "junit.xml").getroot()
        cases = suite.findall("testcase")
        self.assertEqual(int(suite.attrib["tests"]), len(cases))
        self.assertEqual(int(suite.attrib["failures"]), len(suite.findall("testcase/failure")))
        self.assertEqual(int(suite.attrib["skipped"]), len(suite.findall("testcase/skipped")))
        self.assertIsNotNone(suite.find("testcase[@name='correct']/failure"))
        self.assertTrue(cases[0].attrib["file"].endswith('<svg onload="document.title=1">.cu'))


if __name__ == "__main__":
    if not CHROMIUM:
        print("Skipped: Chromium is not installed.")
        sys.exit(77)
    unittest.main()
