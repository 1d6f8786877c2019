"""A whole class on one server, on loopback: python -m benchmarks.class_load.

Each visitor speaks Streamlit's own protocol, as a browser does: it opens stages and turns knobs,
with a seed of its own, and pauses as a student would between two changes.
"""

import argparse
import asyncio
import random
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.serving import Server, serving
from viz.stages import CHAINS

PAGES = (*CHAINS["lecture1"], *CHAINS["lecture2"])
LARGEST = "seed=424242&n_targets=100&n_bits=1000&min_distance=5&preset=repaired"
PATIENCE = 300  # seconds that any one rerun may take


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)


class Visitor:
    def __init__(self, socket: Any, query: str, tally: Tally) -> None:
        self.socket, self.query, self.tally = socket, query, tally
        self.page = ""
        self.knobs: dict[str, Any] = {}
        self.held: set[str] = set()  # large messages that a browser would have kept

    async def rerun(self, turned: tuple[str, Any] | None = None) -> float:
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self.query, self.page
        state.cached_message_hashes.extend(self.held)
        if turned:
            widget, value = state.widget_states.widgets.add(id=turned[0]), turned[1]
            if isinstance(value, list):
                widget.double_array_value.data.extend(value)
            else:
                widget.double_value = value
        start, self.knobs = time.perf_counter(), {}
        await self.socket.send(message.SerializeToString())
        drawn, seen = False, set()
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), PATIENCE))
            kind = reply.WhichOneof("type")
            if reply.metadata.cacheable or kind == "ref_hash":
                seen.add(reply.ref_hash or reply.hash)
            if kind == "page_info_changed":
                self.query = reply.page_info_changed.query_string
            elif kind == "delta":
                drawn |= self._read(reply.delta.new_element)
            elif kind == "script_finished":
                break
        if not drawn and not seen & self.held:
            self.tally.errors.append(f"{self.page}?{self.query}: no player")
        self.held = seen
        return time.perf_counter() - start

    def _read(self, element: Any) -> bool:
        kind = element.WhichOneof("type")
        if kind == "exception" or (kind == "alert" and element.alert.format == element.alert.ERROR):
            self.tally.errors.append(f"{self.page}?{self.query}: {element}")
        if kind in ("slider", "number_input"):
            self.knobs[getattr(element, kind).label] = getattr(element, kind)
        return bool(element.bidi_component.component_name == "mpbil_player")

    def a_turn(self, dice: random.Random) -> tuple[str, Any]:
        """A new seed, or a slider that is in view to somewhere near where it stands."""
        sliders = [knob for knob in list(self.knobs.values())[:2] if hasattr(knob, "options")]
        if not sliders or dice.random() < 0.3:
            return self.knobs["Seed"].id, dice.randrange(10**6)
        slider = dice.choice(sliders)
        value = slider.value[0] * dice.uniform(0.85, 1.15)
        return slider.id, [min(slider.max, max(slider.min, round(value, 3)))]


def _connect(server: Server) -> Any:
    return connect(f"{server.url.replace('http', 'ws')}/_stcore/stream", max_size=None, proxy=None)


async def _counting_failure(visit: Awaitable[None], tally: Tally) -> None:
    try:
        await visit
    except (OSError, WebSocketException) as error:  # Timeouts are among them.
        tally.errors.append(f"connection failed: {error!r}")


async def student(server: Server, seed: int, until: float, pause: float, tally: Tally) -> None:
    dice = random.Random(seed)
    await asyncio.sleep(dice.uniform(0, 2 * pause))
    async with _connect(server) as socket:
        visitor = Visitor(socket, f"seed={seed}", tally)
        while time.monotonic() < until:
            turned = visitor.a_turn(dice) if visitor.knobs and dice.random() < 0.7 else None
            if not turned:
                visitor.page = dice.choice(PAGES)
            tally.seconds.append(await visitor.rerun(turned))
            await asyncio.sleep(dice.uniform(0.2, 1.8) * pause)


async def glutton(server: Server, until: float, tally: Tally) -> None:
    """One more visitor, who keeps a thesis-sized run going."""
    async with _connect(server) as socket:
        visitor = Visitor(socket, LARGEST, tally)
        visitor.page = "evolution"
        await visitor.rerun()
        while time.monotonic() < until:
            await visitor.rerun((visitor.knobs["Seed"].id, int(time.monotonic())))


async def lecture(server: Server, arguments: argparse.Namespace) -> Tally:
    tally, until = Tally(), time.monotonic() + 60 * arguments.minutes
    students = asyncio.gather(
        *(
            _counting_failure(student(server, seed, until, arguments.pause, tally), tally)
            for seed in range(arguments.visitors)
        )
    )
    large = None
    if arguments.large:
        large = asyncio.create_task(_counting_failure(glutton(server, until, tally), tally))
    while not students.done():
        tally.megabytes.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        await asyncio.sleep(1)
    await students
    if large:
        large.cancel()
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description="A whole class on one server, on loopback.")
    parser.add_argument("--visitors", type=int, default=120, choices=range(1, 201), metavar="1-200")
    parser.add_argument("--minutes", type=int, default=10, choices=range(1, 31), metavar="1-30")
    parser.add_argument("--pause", type=int, default=10, choices=range(1, 61), metavar="SECONDS")
    parser.add_argument("--large", action="store_true", help="add one thesis-sized visitor")
    arguments = parser.parse_args()
    with serving() as server:
        tally = asyncio.run(lecture(server, arguments))
        if not tally.seconds:
            raise SystemExit(f"No rerun ended: {tally.errors[:5]}")
        cpu = sum(psutil.Process(server.pid).cpu_times()[:2]) / len(tally.seconds)
    median, p95, worst = np.percentile(tally.seconds, [50, 95, 100])
    print(f"{len(tally.seconds)} reruns, {len(tally.errors)} errors", *tally.errors[:5], sep="\n")
    print(f"seconds: median {median:.2f}, 95% {p95:.2f}, worst {worst:.2f}; CPU {cpu:.3f} each")
    fifths = np.array_split(tally.megabytes, 5)
    print("peak MB in each fifth of the time:", *(f"{part.max():.0f}" for part in fifths))


if __name__ == "__main__":
    main()
