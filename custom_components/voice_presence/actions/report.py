"""Tells the user what came of an enrolment."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from homeassistant.core import HomeAssistant, callback

from ..texts import async_notify


@callback
def async_report(hass: HomeAssistant, notification_id: str, result: Mapping[str, Any]) -> None:
    """Notify of what was learned, what was left out and what is still needed."""
    reasons = Counter(item["reason"] for item in result["skipped"])
    seemed = sorted({name for item in result["skipped"] if (name := item.get("seemed"))})
    sentences = {
        "enrolment_done": result["added"],
        "enrolment_nothing": not result["added"],
        "enrolment_timed_out": result.get("timed_out"),
        "enrolment_other_voice": reasons["other_voice"],
        "enrolment_seemed": seemed,
        "enrolment_full": reasons["member_full"],
        "enrolment_short": result.get("needs_samples"),
        "enrolment_similar": result["sounds_like"],
        "enrolment_childlike": result.get("sounds_like_child"),
    }
    async_notify(
        hass,
        notification_id,
        *(key for key, applies in sentences.items() if applies),
        name=result["member"],
        added=result["added"],
        other=result["sounds_like"],
        other_voice=reasons["other_voice"],
        full=reasons["member_full"],
        seemed=", ".join(seemed),
    )
