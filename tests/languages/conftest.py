import pytest
from simcord import interactions


@pytest.fixture
def locales(monkeypatch):
    """Discord's locale for each user's or server's id. Any other is English."""
    known, base_payload = {}, interactions.base_payload

    def with_locales(*arguments, **named):
        record, payload = base_payload(*arguments, **named)
        user = payload.get("user") or payload["member"]["user"]
        payload["locale"] = known.get(int(user["id"]), "en-US")
        if "guild_id" in payload:
            payload["guild_locale"] = known.get(int(payload["guild_id"]), "en-US")
        return record, payload

    monkeypatch.setattr(interactions, "base_payload", with_locales)
    return known
