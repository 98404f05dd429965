import re
import sys
from pathlib import Path

from support import GLPICK, ROOT, Case, needs_gl

sys.path.insert(0, str(ROOT / "scripts"))
import pictures


@needs_gl
class Manual(Case):
    def test_commands_print_what_the_pages_show(self):
        transcripts = list(pictures.transcripts())
        self.assertGreater(len(transcripts), 10)
        for commands, shown in transcripts:
            with self.subTest(commands):
                pattern = "".join(
                    r"(.*\n)+" if line == "  ..." else re.escape(line) + "\n" for line in shown
                )
                printed = "".join(
                    line + "\n" for line in pictures.run(Path(GLPICK), commands, Path("."))
                )
                self.assertRegex(printed, rf"\A{pattern}\Z")

    def test_the_demo_picks_a_sail(self):
        (line,) = re.findall(
            r"/glpick (pick .*)", (ROOT / "Makefile").read_text().replace("\\\n", "")
        )
        self.assertIn(
            "sail",
            pictures.run(Path(GLPICK), "glpick " + line.replace("$(BUILD)/", ""), Path("."))[0],
        )
        self.assertTrue(Path("demo.png").exists())
