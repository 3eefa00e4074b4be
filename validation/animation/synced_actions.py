"""Rules about synced actions, which one player or two play together."""

from collections.abc import Iterator

from ...model.asset import Asset
from ...model.game.content import ROLES, SHIPPED_ACTIONS
from ...model.kinds import kinds_where
from ...model.names import counted, listed
from ...model.problems import Problem
from ..framework import ERROR, NOTE, WARNING, rule

_ACTIONS = kinds_where(lambda traits: traits.has_roles)


@rule(
    "action.name",
    (NOTE, WARNING),
    "A new action cannot be hooked to an event; a warning if it replaces one for another number of players",
    kinds=_ACTIONS,
)
def replaces_a_shipped_one(action: Asset) -> Iterator[Problem]:
    players = len(action.player_rigs)
    fitting = listed((name for name, count in SHIPPED_ACTIONS.items() if count == players), len(SHIPPED_ACTIONS))
    hint = f"To have it play, give it the id of one of the mod's own: {fitting}."
    if action.id not in SHIPPED_ACTIONS:
        yield Problem(f"{action.id} is a new action, and no way is known yet to hook one to an event.", hint)
    elif SHIPPED_ACTIONS[action.id] != players:
        wanted = counted(SHIPPED_ACTIONS[action.id], "player")
        yield Problem(f"The mod's {action.id} is for {wanted}, and this one has {players}.", hint, severity=WARNING)


@rule("action.roles", ERROR, "An action has over two players, or one with no clip", kinds=_ACTIONS)
def each_player_has_a_clip(action: Asset) -> Iterator[Problem]:
    if len(action.player_rigs) > max(ROLES):
        yield Problem(
            f"The action has {len(action.player_rigs)} players, and the mod takes one or two.", "Remove the others."
        )
    for rig in (rig for rig in action.seats if not rig.clips):
        yield Problem(
            f"{rig.name} has no clip, so that player has nothing to play.", "Choose its armature, and press Add Clip."
        )
