"""What the port and the page offer their clients."""

from dataclasses import dataclass

from ..classify.engines import Engine
from ..hearing.parts import Hearing
from ..hearing.recent import Recent
from ..hearing.source_list import SourceList
from ..hearing.subscribers import Subscribers
from ..protocol.messages import SpeakerModelStatus
from .enrolment import RoomRecorder
from .household_watch import HouseholdWatch
from .tokens import Tokens


@dataclass(frozen=True, kw_only=True)
class Services:
    """The parts of the running add-on that a request can reach. `app.py` makes them."""

    tokens: Tokens
    engine: Engine
    speaker_model: SpeakerModelStatus
    hearing: Hearing
    sources: SourceList
    recent: Recent
    subscribers: Subscribers
    watch: HouseholdWatch
    recorder: RoomRecorder
