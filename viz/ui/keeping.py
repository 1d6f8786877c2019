"""What outlives a reload besides the address: data too long for a link, and the lab's answers."""

from functools import partial

from viz.links import long_values, with_found
from viz.player.storage import mount_storage
from viz.ui.visit import Visit

LAB = "lab"


def keep(visit: Visit) -> None:
    kept = {name.partition(".")[0]: value for name, value in long_values(visit.settings).items()}
    wanted = {name.partition(".")[0] for name in visit.link.missing}
    if visit.lab is not None:
        kept[LAB] = visit.lab
    elif visit.page == "lab":
        wanted.add(LAB)
    mount_storage(kept, sorted(wanted - visit.asked_for), partial(_found, visit))


def _found(visit: Visit, name: str, value: str) -> None:
    visit.asked_for.add(name)
    if name == LAB:
        visit.lab = value
    else:
        visit.link = with_found(visit.link, name, value)
