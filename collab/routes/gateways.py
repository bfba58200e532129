"""The gateway and ACP routes, and asking gateways what they hold. No request keeps the tick waiting."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from collab.errands import Errands
from collab.host import credentials
from collab.host.engines import Engine, Gateway, Probe
from collab.i18n import Phrase
from collab.model.mail import Route
from collab.routes import parcels
from collab.routes.parcels import Parcel
from collab.store import Store, probes, signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collab.host.gateway import Outcome

_BARRED_SECONDS = 60


class Gateways:
    def __init__(
        self, home: str, db: Store, errands: Errands, now: Callable[[], float], own_engine: int | None
    ):
        self._home = home
        self._db = db
        self._errands = errands
        self._now = now
        self._own_engine = own_engine
        # Which gateways refused this process, and when. Another process may have another password.
        self._barred: dict[int, float] = {}

    def adjust(self, engines: dict[int, Engine]) -> dict[int, Engine]:
        now = self._now()
        self._barred = {pid: at for pid, at in self._barred.items() if now - at < _BARRED_SECONDS}
        guarded = {pid for pid, engine in engines.items() if engine.probe.guarded and pid != self._own_engine}
        barred = self._barred.keys() | (
            guarded if guarded and not credentials.password(self._home) else set()
        )
        return {pid: replace(engine, barred=pid in barred) for pid, engine in engines.items()}

    def warm_up(self) -> None:
        """Pay for httpx now, and not between a `send` and its delivery."""
        from collab.host import gateway

        gateway.warm_up()

    def ask(self, engine: Engine) -> None:
        from collab.host import gateway

        password, now = credentials.password(self._home), self._now()
        self._errands.start(
            f"ask {engine.pid}",
            lambda: gateway.probe(engine, password, now),
            lambda probe: self._heard(engine, probe),
        )

    def post(self, parcel: Parcel) -> None:
        from collab.host import acp, gateway

        session, password = parcel.post.session, credentials.password(self._home)
        engine = session.engine
        assert engine

        def carry() -> Outcome:
            if parcel.post.route is Route.ACP:
                return acp.prompt(engine, password, session.id, session.cwd, parcel.text)
            return gateway.reply(engine, password, session.id, parcel.text)

        self._errands.start(
            f"post {parcel.batch[0].id} {parcel.batch[0].changed_at}",
            carry,
            lambda outcome: self._posted(parcel, engine, outcome),
        )

    def _heard(self, engine: Engine, probe: Probe) -> None:
        if probe.gateway is Gateway.LOCKED and engine.pid != self._own_engine:
            self._barred[engine.pid] = self._now()
        else:
            probes.save(self._db, engine.pid, engine.probe.updated(probe))

    def _posted(self, parcel: Parcel, engine: Engine, outcome: Outcome) -> None:
        from collab.host.gateway import Outcome

        db, now = self._db, self._now()
        match outcome:
            case Outcome.UNKNOWN:
                parcels.leave_in_doubt(db, parcel, now)
            case Outcome.UNAUTHORISED:
                parcels.take_back(db, parcel, Phrase("the gateway refused the password"), now, back_off=False)
                self._heard(engine, Probe(now, Gateway.LOCKED, guarded=True))
            case Outcome.NO_ROUTE:
                parcels.take_back(db, parcel, Phrase("this engine has no such route"), now)
                probes.save(db, engine.pid, replace(engine.probe, at=now, gateway=Gateway.OLD))
            case Outcome.NOT_LIVE:
                parcels.take_back(db, parcel, Phrase("that engine no longer holds the session"), now)
                signals.disown(db, parcel.post.session.id)
                probes.save(db, engine.pid, Probe(now))
            case Outcome.UNREACHED:
                parcels.take_back(db, parcel, Phrase("the gateway could not be reached"), now)
                self._heard(engine, Probe(now, Gateway.SILENT))
