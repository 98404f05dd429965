"""The half of a scene that finds features, faces and pieces, and changes how they look."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats, number, unsigned, whole
from ._geometry import color_of
from ._placement import Placement
from ._results import Hit, Hits, Selected, selection
from ._state import WHOLE, Part, Presence, State


class Face(NamedTuple):
    """The triangles of a face or a piece. `area` and `outline` are in world space."""

    placement: int
    node: int
    instance: int
    primitive: int
    elements: NDArray[np.uint32]
    area: float
    outline: Floats
    """The two ends of each edge of its border, of shape (n, 2, 3)."""

    @property
    def id(self) -> int:
        """Its lowest triangle, as in a map's `face` or `piece` layer."""
        return int(self.elements[0])


Thing = Selected | Face | Hit | Placement
Things = Thing | Iterable["Things"]


def face_angle(degrees: float | None) -> float:
    """As gp_face_options has it."""
    if degrees is None:
        return 0
    if not 0 < number(degrees, "the angle") <= 180:
        raise ValueError(f"the angle must be above 0 and at most 180 degrees, not {degrees}")
    return math.radians(degrees)


class Parts:
    """`parts` is what a query found: a `Selected`, a `Face`, a `Hit` for its object, a placement,
    or any list of those. An edit changes the queries as it changes the picture.
    """

    _state: State

    def search(self, query: str) -> list[Selected]:
        """The objects and features that have a property: "wall", "use=office" or "height>30".

        It reads every table, node property and extra, and goes by the rules of the viewers' search.
        """
        with self._state.lock:
            return selection(self._state.native.search(query))

    def feature(self, hit: Hit | Hits, set: int = 0) -> list[Selected]:
        """All that has the hit's id in one set of feature ids; nothing where it has none."""
        spot, index = _spot(hit), whole(set, "set")
        with self._state.lock:
            return selection(self._state.native.find_feature(spot, index))

    def face(self, hit: Hit | Hits, angle: float | None = None, *, by_ids: bool = True) -> Face:
        """The flat or smooth face that was hit, or the triangles that share its feature id.

        `angle` is the most that neighbours may bend, in degrees. By default it is 30, and the face
        also stops at fillets.
        """
        return self._face(hit, face_angle(angle), by_ids)

    def piece(self, hit: Hit | Hits) -> Face:
        """All that is connected to the hit triangle: one object of a merged mesh."""
        return self._face(hit, None, False)

    def set_color(self, parts: Things, color: ArrayLike | None) -> None:
        """Replaces their base colour by "#rrggbb" or linear RGB. None gives it back."""
        rgba = None if color is None else color_of(color, "color")
        if rgba and rgba[3] < 1:
            raise ValueError(
                f"color must be opaque, not {color!r}: use set_opacity() to see through"
            )
        self._restyle(parts, "set_color", rgba and rgba[:3])

    def set_opacity(self, parts: Things, opacity: float) -> None:
        """Multiplies their alpha; 1 gives it back. Below 0.05, picks and maps see through them."""
        self._restyle(parts, "set_opacity", number(opacity, "opacity"))

    def clear_colors(self) -> None:
        """Undoes every `set_color` and `set_opacity`."""
        with self._state.lock:
            for placement in self._state.records:
                self._state.clear_colors(placement)

    def hide(self, parts: Things) -> None:
        """Takes them out of every query and picture."""
        self._restyle(parts, "set_presence", Presence.HIDDEN)

    def ghost(self, parts: Things) -> None:
        """Draws them faintly, and lets picks and maps see through them."""
        self._restyle(parts, "set_presence", Presence.GHOST)

    def show(self, parts: Things | None = None) -> None:
        """Undoes the scene's `hide`, `ghost` and `isolate`: for some parts, or for all."""
        with self._state.lock:
            self._restyle(self._all() if parts is None else parts, "set_presence", Presence.PLAIN)

    def isolate(self, parts: Things, *, ghost: bool = False) -> None:
        """Shows them, and hides or ghosts everything else."""
        with self._state.lock:
            kept = list(_flatten(parts))
            self.show(kept)  # so that a faulty one is refused before anything is hidden
            self._restyle(self._all(), "set_presence", Presence.GHOST if ghost else Presence.HIDDEN)
            self.show(kept)

    def _all(self) -> list[Placement]:
        return [Placement(self._state, placement) for placement in self._state.records]

    def _face(self, hit: Hit | Hits, angle: float | None, by_ids: bool) -> Face:
        spot = _spot(hit)
        with self._state.lock:
            elements, area, outline = self._state.native.find_face(spot, angle, not by_ids)
        edges = np.frombuffer(outline).reshape(-1, 2, 3).copy()
        return Face(*spot[:4], np.frombuffer(elements, np.uint32).copy(), area, edges)

    def _restyle(self, parts: Things, method: str, value: Any) -> None:
        by_placement: dict[int, list[Part]] = {}
        for thing in _flatten(parts):
            placement, part = self._part(thing)
            # With none of its elements left, it must not stand for the whole primitive.
            if part.primitive < 0 or len(part.elements):
                by_placement.setdefault(placement, []).append(part)
        with self._state.lock:
            for placement, listed in by_placement.items():
                self._state.restyle(placement, method, listed, value)

    def _part(self, thing: Thing) -> tuple[int, Part]:
        if isinstance(thing, Placement):
            if thing._state is not self._state:
                raise ValueError(f"{thing!r} is in another scene")
            return thing.id, WHOLE
        placement, node, instance, primitive = (whole(i, "an index", -1) for i in thing[:4])
        if isinstance(thing, Hit):
            return placement, WHOLE._replace(node=node, instance=instance)
        feature_set = whole(getattr(thing, "feature_set", -1), "feature_set", -1)
        elements = unsigned(thing.elements, "elements")
        return placement, Part(node, instance, primitive, feature_set, elements)


def _flatten(parts: Things) -> Iterator[Thing]:
    if isinstance(parts, Selected | Face | Hit | Placement):
        yield parts
    elif isinstance(parts, Iterable) and not isinstance(parts, str | bytes | np.ndarray):
        for each in parts:
            yield from _flatten(each)
    else:
        raise TypeError(
            "parts must be a Selected, Face, Hit or placement, or a list of those, not "
            f"{type(parts).__name__}"
        )


def _spot(hit: Hit | Hits) -> tuple[int, int, int, int, int, list[float]]:
    if not isinstance(hit, Hit | Hits):
        raise TypeError(f"hit must be a Hit or one of a batch's Hits, not {type(hit).__name__}")
    if isinstance(hit, Hits) and hit.hit.size != 1:
        raise ValueError(f"hit must be one of the batch, such as hits[0], not {hit.hit.size}")
    if isinstance(hit, Hits) and not hit.hit.all():
        raise ValueError("this ray hit nothing")
    indices = hit.placement, hit.node, hit.instance, hit.primitive, hit.element
    placement, node, instance, primitive, element = (int(np.ravel(i)[0]) for i in indices)
    return placement, node, instance, primitive, element, np.ravel(hit.barycentric).tolist()
