"""The control connections, to which verdicts and changes are pushed."""

import logging

from wyoming.event import Event

from ..protocol.framing import Link

_LOGGER = logging.getLogger(__name__)


class Subscribers:
    """Pushes events, and tells a newcomer the latest state."""

    def __init__(self) -> None:
        self._links: set[Link] = set()
        self._states: dict[str, Event] = {}

    def __bool__(self) -> bool:
        return bool(self._links)

    def __contains__(self, link: Link) -> bool:
        return link in self._links

    def add(self, link: Link) -> None:
        """Push to a connection from now on."""
        if link not in self._links:
            _LOGGER.info("The integration connected from %s", link.peer)
            self._links.add(link)
            for event in self._states.values():
                link.push(event)

    def remove(self, link: Link) -> None:
        """Stop pushing to a connection."""
        _LOGGER.info("The integration disconnected")
        self._links.remove(link)

    def push(self, event: Event) -> None:
        """Tell every subscriber of something that happened."""
        for link in self._links:
            link.push(event)

    def push_state(self, event: Event) -> None:
        """Push an event if it differs from the last of its type, and keep it for newcomers."""
        if self._states.get(event.type) != event:
            self._states[event.type] = event
            self.push(event)
