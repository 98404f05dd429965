import resource
from pathlib import Path

import numpy as np
from support import CUBE, FRONT, NO_GL, ROW, WALL, WINDMILL, Case, contents, needs_gl, read_png


@needs_gl
class Render(Case):
    def picture(self, *arguments, command="render"):
        self.glpick(command, "scene.glb", "-o", "out.png", *FRONT, *arguments)
        return read_png("out.png")

    def test_a_pixel_read_off_the_picture_picks_that_part(self):
        solid = ["--highlight-fill", "#ff00ff", "--highlight-width", 0]
        self.glpick("render", WINDMILL, "-o", "out.png", "--highlight", "crate", *solid)
        red, green, blue, alpha = read_png("out.png").transpose(2, 0, 1)
        for wanted, mask in [
            ({"crate"}, (red > 200) & (blue > 200) & (green < 90)),
            ({None}, alpha == 0),
        ]:
            inner = np.logical_and.reduce(
                [np.roll(mask, (y - 1, x - 1), (0, 1)) for y, x in np.ndindex(3, 3)]
            )
            pixels = np.argwhere(inner)
            self.assertGreater(len(pixels), 200)
            lines = "".join(f"{x + 0.5} {y + 0.5}\n" for y, x in pixels[:: len(pixels) // 200])
            answers = self.answers("pick", WINDMILL, text=lines)
            self.assertEqual(
                {answer["hits"][0]["name"] if answer["hits"] else None for answer in answers},
                wanted,
            )

    def test_background_colours_and_exposure(self):
        plain = self.picture()
        self.assertEqual((plain[0, 0, 3], plain[50, 50, :3].argmax()), (0, 0))
        other = self.picture(
            "--background", "#204080", "--color", "cube=#0000ff", "--hide", "row", "--exposure", -2
        )
        self.assertNear([other[0, 0], other[80, 70]], [[0x20, 0x40, 0x80, 255]] * 2, 1)
        self.assertEqual(other[50, 50, :3].argmax(), 2)
        self.assertLess(other[35, 35, 1], plain[35, 35, 1] - 30)

    def test_environment(self):
        Path("green.hdr").write_bytes(
            b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([0, 128, 0, 128]) * 8
        )
        red, green, blue, _ = self.picture("--environment", "green.hdr")[35, 35]
        self.assertGreater(green, max(red, blue) + 80)
        self.refuses(
            1,
            "scene.glb: ",
            "render",
            "scene.glb",
            "-o",
            "out.png",
            *FRONT,
            "--environment",
            "scene.glb",
        )

    def test_a_query_marks_its_answer(self):
        picture = self.picture(WALL, "--face", "--highlight-fill", "#00ff00", command="pick")
        self.assertEqual([picture[60, 40, :3].argmax(), picture[50, 50, :3].argmax()], [1, 0])

    def test_sequences_are_numbered_and_resume(self):
        clip = ["render", "scene.glb", *FRONT, "--animation", 0, "--times", "0:0.3", "--fps", 10]
        self.glpick(*clip, "-o", "f/a.png", "--range", "1:3")
        self.glpick(*clip, "-o", "f/b%02d.png", "--range", 3)
        self.assertEqual(
            sorted(path.name for path in Path("f").glob("*.png")),
            ["a-000001.png", "a-000002.png", "b03.png"],
        )
        self.glpick(*clip, "-o", "f", "--range", 1)
        self.assertIn(
            "4/4 frames, 1 already there", self.glpick(*clip, "-o", "f", "--resume").stderr
        )
        self.assertEqual(
            [np.argmax(read_png(f"f/00000{i}.png")[50, :, 3] > 128) for i in (0, 2, 3)],
            [15, 17, 18],
        )

    def test_a_failure_leaves_the_old_picture(self):
        Path("out.png").write_text("old")
        before = contents()
        line = ["render", "scene.glb", *FRONT, "-o"]
        self.refuses(1, "install", *line, "out.png", env=NO_GL)
        self.refuses(
            1,
            "File too large",
            *line,
            "out.png",
            env={"MESA_SHADER_CACHE_DISABLE": "true"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
        self.refuses(1, "absent/out.png", *line, "absent/out.png")
        self.assertEqual(contents(), before)

    def test_links_and_standard_output(self):
        Path("real.png").touch(0o600)
        Path("out.png").symlink_to("real.png")
        self.picture()
        self.assertEqual(
            (Path("out.png").is_symlink(), Path("real.png").stat().st_mode & 0o777), (True, 0o600)
        )
        with open("piped.png", "wb") as file:
            self.glpick("render", "scene.glb", *FRONT, "-o", "-", stdout=file)
        self.assertEqual(Path("piped.png").read_bytes(), Path("real.png").read_bytes())


@needs_gl
class Gpu(Case):
    def test_pick_and_select_agree_with_the_cpu(self):
        for command, *line in [
            ("pick", CUBE, WALL, ROW, "1,1"),
            ("select", "--lasso", "40,78,99,72,99,88"),
            ("select", "--rect", "40,40,60,60", "--triangles"),
            ("select", "--rect", "50.1,48.1,50.2,48.2"),
            ("measure", "42,41", "58,41", "62,38"),
        ]:
            cpu, gpu = (
                self.glpick(command, "scene.glb", *FRONT, *line, "--method", method).stdout
                for method in ("cpu", "gpu")
            )
            self.assertEqual(gpu, cpu)
        self.refuses(1, "install", "pick", "scene.glb", CUBE, "--method", "gpu", env=NO_GL)

    def test_maps_agree_with_the_cpu_and_the_picture(self):
        for method in ("cpu", "gpu"):
            self.glpick(
                "map", "scene.glb", *FRONT, "-o", method, "--method", method, "--layers", "all"
            )
        for layer in ("object", "node", "instance", "material", "depth"):
            self.assertNear(np.load(f"gpu/{layer}.npy"), np.load(f"cpu/{layer}.npy"), 1e-3)
        self.assertTrue(
            ((read_png("cpu/color.png")[..., 3] > 128) == (np.load("cpu/node.npy") >= 0)).all()
        )

    def test_all_layers_with_no_gl(self):
        self.assertIn(
            "no color",
            self.glpick("map", "scene.glb", *FRONT, "-o", "m", "--layers", "all", env=NO_GL).stderr,
        )
        self.refuses(
            1, "install", "map", "scene.glb", *FRONT, "-o", "m", "--layers", "color", env=NO_GL
        )
