-- Two kinds, so that a cuirass can turn a ball and still be no help against a gun.
acies.register_damage_type("shot", { description = "A musket ball, or canister." })
acies.register_damage_type("roundshot", { description = "A cannon ball." })
