---@meta

-- # Registering
-- These functions add content to the game, and most of them work only while a mod's files load. [Mods and their content](../modding.md) has examples.
-- An `id` is 1 to 64 letters, digits, `_` or `-`, and becomes `mod:id`.
-- When a definition names other content without its mod, Acies looks in your mod, then in its dependencies, and then in `base`.

acies = {}

--- Registers a type of unit.
---@param id string
---@param definition acies.UnitDefinition
function acies.register_unit(id, definition) end

--- Registers a type of formation.
---@param id string
---@param definition acies.FormationDefinition
function acies.register_formation(id, definition) end

--- Registers a slot rule, which formations name in `slot_rules`.
---@param id string
---@param definition acies.SlotRuleDefinition
function acies.register_slot_rule(id, definition) end

--- Registers a kind of ground.
---@param id string
---@param definition acies.TerrainDefinition
function acies.register_terrain(id, definition) end

--- Registers a stat.
---@param id string
---@param definition acies.StatDefinition
function acies.register_stat(id, definition) end

--- Registers a status.
---@param id string
---@param definition acies.StatusDefinition
function acies.register_status(id, definition) end

--- Registers a skill, which unit types name in `skills`.
---@param id string
---@param definition acies.SkillDefinition
function acies.register_skill(id, definition) end

--- Registers a stance.
---@param id string
---@param definition acies.StanceDefinition
function acies.register_stance(id, definition) end

--- Registers a commander, which plans for a whole side.
---@param id string
---@param definition acies.CommanderDefinition
function acies.register_commander(id, definition) end

--- Registers a gauge, which the window draws on units and formations.
---@param id string
---@param definition acies.GaugeDefinition
function acies.register_gauge(id, definition) end

--- Registers an overlay, which the window draws on the map.
---@param id string
---@param definition acies.OverlayDefinition
function acies.register_overlay(id, definition) end

--- Registers what high ground does. Without one, elevation does nothing.
---@param id string
---@param definition acies.SlopeDefinition
function acies.register_slope(id, definition) end

--- Registers a kind of damage. `fire` makes the stats `fire_damage` and `fire_armour`.
---@param id string
---@param definition acies.DamageTypeDefinition
function acies.register_damage_type(id, definition) end

--- Registers a setting, which the Mods tab, a scenario, `--set` and `--vary` change.
---@param id string
---@param definition acies.SettingDefinition
function acies.register_setting(id, definition) end

--- Registers a named set of handlers and hooks. It can be overridden, removed, or switched off with
--- `--set rule.ID=false` and in the Mods tab.
---@param id string
---@param definition acies.RuleDefinition
function acies.register_rule(id, definition) end

--- Registers a number that every unit keeps, such as fatigue.
---@param id string
---@param definition acies.MeterDefinition
function acies.register_meter(id, definition) end

--- Registers a scenario, which opens as `mod:id`.
---@param id string
---@param definition acies.ScenarioDefinition
function acies.register_scenario(id, definition) end

--- The value of a setting. It works in any callback, and not while files load, since it may change in mid-battle.
---@param id string
---@return acies.Value
function acies.setting(id) end

--- Several settings at once, which is quicker. `acies.settings({ far = "sight_range" })` gives a table whose `far` is the
--- value of that setting.
---@param ids table<string, string>
---@return table<string, acies.Value>
function acies.settings(ids) end

--- A ready-made `attack` for a stance: `unit:best_skill() or unit:best_attack()`. A stance whose `attack` is this very
--- function plays its attacks without any Lua, which is quicker.
---@param battle acies.Battle
---@param unit acies.Unit
---@return acies.Command?
function acies.strike(battle, unit) end

--- A copy of a definition that can only be read, as overrides and `--set` have left it. It has its `id`, and names other
--- content in full. Units, formations, skills and terrains have their default numbers filled in. It works in any callback,
--- and not while files load.
---@param kind acies.Kind
---@param id string
---@return table
function acies.definition(kind, id) end

--- Gives these fields to every definition of a kind that is registered later, leaves them out and has no `based_on`.
--- Base gives units `classes = { "military" }`, `default_formation = "closed_line"` and `cost = 10` in this way.
---@param kind acies.Kind
---@param fields table
function acies.defaults(kind, fields) end

--- Takes away what any mod has registered, once all files have run. Definitions that name it go on without it.
---@param kind acies.Kind
---@param id string
function acies.remove(kind, id) end

--- Whether something is registered. It works in callbacks too. While files load, it goes by those that have run.
---@param kind acies.Kind
---@param id string
---@return boolean
function acies.exists(kind, id) end

--- Makes a function that remembers its results. Its arguments must be numbers, strings or booleans, it cannot read a
--- setting, and a table that it returns cannot be changed. Call this while files load.
---@param body function
---@return function
function acies.cached(body) end

--- Changes what any mod has registered, once all files have run. A table is merged into the definition: named values one by one, and lists whole.
--- `false` removes a field. A function is handed the definition to edit.
---@param kind acies.Kind
---@param id string
---@param patch table|fun(definition: table): table?
function acies.override(kind, id, patch) end

--- Calls `handler(battle, event)` on every such event. Effects work in it.
---@param event acies.EventName
---@param handler function
---@overload fun(event: "battle_started", handler: fun(battle: acies.Battle, event: table))
---@overload fun(event: "battle_ended", handler: fun(battle: acies.Battle, event: acies.EndingEvent))
---@overload fun(event: "turn_started", handler: fun(battle: acies.Battle, event: acies.TurnEvent))
---@overload fun(event: "turn_ended", handler: fun(battle: acies.Battle, event: acies.TurnEvent))
---@overload fun(event: "phase_started", handler: fun(battle: acies.Battle, event: acies.PhaseEvent))
---@overload fun(event: "unit_spawned", handler: fun(battle: acies.Battle, event: acies.SpawnEvent))
---@overload fun(event: "unit_stepped", handler: fun(battle: acies.Battle, event: acies.StepEvent))
---@overload fun(event: "move_ended", handler: fun(battle: acies.Battle, event: acies.MoveEvent))
---@overload fun(event: "unit_attacked", handler: fun(battle: acies.Battle, event: acies.AttackEvent))
---@overload fun(event: "unit_damaged", handler: fun(battle: acies.Battle, event: acies.DamageEvent))
---@overload fun(event: "unit_healed", handler: fun(battle: acies.Battle, event: acies.HealEvent))
---@overload fun(event: "unit_died", handler: fun(battle: acies.Battle, event: acies.DeathEvent))
---@overload fun(event: "skill_used", handler: fun(battle: acies.Battle, event: acies.SkillEvent))
---@overload fun(event: "status_added", handler: fun(battle: acies.Battle, event: acies.StatusEvent))
---@overload fun(event: "status_removed", handler: fun(battle: acies.Battle, event: acies.StatusEvent))
---@overload fun(event: "formation_formed", handler: fun(battle: acies.Battle, event: acies.FormationEvent))
---@overload fun(event: "formation_changed", handler: fun(battle: acies.Battle, event: acies.ChangeEvent))
---@overload fun(event: "formation_disbanded", handler: fun(battle: acies.Battle, event: acies.FormationEvent))
---@overload fun(event: "unit_joined", handler: fun(battle: acies.Battle, event: acies.MemberEvent))
---@overload fun(event: "unit_left", handler: fun(battle: acies.Battle, event: acies.MemberEvent))
---@overload fun(event: "terrain_changed", handler: fun(battle: acies.Battle, event: acies.TerrainEvent))
---@overload fun(event: "ground_given", handler: fun(battle: acies.Battle, event: acies.GroundEvent))
function acies.on(event, handler) end

--- Changes a rule for everyone. `hook(battle, context, value)` returns a new value, or nil to leave it.
---@param name acies.HookName
---@param hook function
---@overload fun(name: "chance", hook: fun(battle: acies.Battle, context: acies.Blow, value: number): number?)
---@overload fun(name: "damage_dealt", hook: fun(battle: acies.Battle, context: acies.Blow, value: number): number?)
---@overload fun(name: "damage_taken", hook: fun(battle: acies.Battle, context: acies.Blow, value: number): number?)
---@overload fun(name: "engages", hook: fun(battle: acies.Battle, context: acies.Zone, value: acies.Engagement): acies.Engagement?)
---@overload fun(name: "engaged_by", hook: fun(battle: acies.Battle, context: acies.Contact, value: acies.Engagement): acies.Engagement?)
---@overload fun(name: "stopped_by", hook: fun(battle: acies.Battle, context: acies.Contact, value: boolean): boolean?)
---@overload fun(name: "steps", hook: fun(battle: acies.Battle, context: acies.Subject, value: number): number?)
---@overload fun(name: "step_cost", hook: fun(battle: acies.Battle, context: acies.Step, value: number|false): number|false|nil)
---@overload fun(name: "sees", hook: fun(battle: acies.Battle, context: acies.View, value: boolean): boolean?)
---@overload fun(name: "reaches", hook: fun(battle: acies.Battle, context: acies.Aim, value: boolean): boolean?)
---@overload fun(name: "overhead", hook: fun(battle: acies.Battle, context: acies.Subject, value: number): number?)
---@overload fun(name: "becomes", hook: fun(battle: acies.Battle, context: acies.Change, value: boolean): boolean?)
---@overload fun(name: "roll", hook: fun(battle: acies.Battle, context: acies.Subject, value: number): number?)
---@overload fun(name: "turn_order", hook: fun(battle: acies.Battle, context: table, value: acies.Entry[]): acies.Entry[]?)
---@overload fun(name: "victory", hook: fun(battle: acies.Battle, context: table, value: string|false): string|false|nil)
function acies.hook(name, hook) end

--- Adds a test. It belongs in a file under the mod's `tests` folder.
---@param title string
---@param body fun(t: acies.Test)
function acies.test(title, body) end

--- A kind of content.
---@alias acies.Kind
---| "unit" # A type of unit.
---| "formation" # A type of formation.
---| "terrain" # A kind of ground.
---| "stat" # A mod's own stat.
---| "status" # A temporary change to a unit.
---| "skill" # Something that a unit can do besides moving and attacking.
---| "stance" # The AI of a unit or formation.
---| "slot_rule" # A function that decides who may take a slot.
---| "gauge" # A bar that shows a mod's own state.
---| "overlay" # Shapes that show a mod's own state.
---| "slope" # What high ground does.
---| "damage_type" # A kind of damage, with its armour.
---| "setting" # A value that players can change.
---| "scenario" # A battle with rules of its own.
---| "commander" # An AI that plans for a whole side.
---| "rule" # A named set of handlers and hooks.
---| "meter" # A number that every unit keeps.

-- # Definitions
-- A definition is the table that you pass to a function such as `acies.register_unit`.
-- An unknown field is an error. A field set to `false` counts as left out. `armor` is accepted wherever `armour` is.

--- A type of unit. A stat that a mod has registered is given as one more field, by its name.
---@class acies.UnitDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field category? acies.Category Which slots it may take. Default `melee` or `ranged` by its weapon, and `protected` with none.
---@field classes? string[] Words that formations, `counters` and `has_class` look for. Under base, default `military`.
---@field traits? string[] Words for `has_trait`. With `attacks_on_the_move` it may attack on the march, and with `flies` it crosses anything.
---@field formations? string[]|"any" The formations that it may enter. Default `"any"`.
---@field default_formation? string|false The formation that it takes when a scenario names none. False gives it none. Under base, default `closed_line`.
---@field weapon? acies.Weapon Gives it one weapon of this kind, which uses the unit's stats. If it also has `weapons`, this says which kind is its main weapon. By default, a unit with damage gets the kind that suits its category.
---@field weapons? acies.WeaponDefinition[] All that it carries. Its main weapon is the first of the kind that suits its category and that is not used up.
---@field cost? number What it costs to buy. Within a category, the most expensive choose their slots first. Default 10 under base, and otherwise 0.
---@field counters? table<string, number> What its damage is multiplied by against each class of target. If several match, the highest applies.
---@field skills? string[] The skills that it has. Default none.
---@field stance? string Default the stance that is marked `default`.
---@field sprite? string A stock sprite such as `"sword"`, or the path of a PNG file in the mod, which is drawn as an emblem.
---@field figure? string A PNG file of the whole unit from above, facing up. Its magenta parts take the side's colour.
---@field figure_size? number How many tiles across the `figure` is drawn. Default 1.
---@field missile? string A PNG file of what it shoots, pointing up.
---@field effect? string A PNG file that is shown where it hits.
---@field sound? string The name of the sound of its attack.
---@field hooks? acies.Hooks Rules that change for units of this type.
---@field hitpoints? number Health when unhurt. Above 0. Default 100.
---@field regen? number Health regained at the end of each turn. Default 0.
---@field speed? number Steps a turn. Fractions carry over. Default 4.
---@field sight? number How far it sees. Default 12.
---@field initiative? number Added to its initiative roll. Default 0.
---@field armour_weight? number Taken from its initiative roll. Default 0.
---@field accuracy? number Chance to hit. Default 0.8.
---@field attack_rate? number Attacks a turn. Fractions carry over. Default 1.
---@field range? number How far a missile flies, or a melee weapon reaches straight ahead. Default 6 for a missile, and otherwise 1.
---@field splash? number The fraction of a hit dealt to units that share an edge with the target. Default 0.
---@field damage? number Short for `melee_damage`, or with a missile weapon for `pierce_damage`.
---@field melee_damage? number Met by `melee_armour`. Default 0.
---@field pierce_damage? number Met by `pierce_armour`. Default 0.
---@field crush_damage? number Met by `crush_armour`. Default 0.
---@field armour? number Sets all three built-in kinds of armour, except for any that you give separately.
---@field melee_armour? number Multiplies melee damage taken by `10 / (10 + armour)`. Default 0.
---@field pierce_armour? number The same, against pierce damage. Default 0.
---@field crush_armour? number The same, against crush damage. Default 0.

--- One of a unit's weapons. Its stats take the place of the unit's for an attack with it, and bonuses apply on top.
--- One that gives any damage deals none of the unit's. A mod's damage type is one more field, such as `fire_damage`.
---@class acies.WeaponDefinition
---@field kind acies.Weapon Whether it is for melee or shooting. A unit engages enemies while it has a melee weapon that is not used up.
---@field name? string What `with` and `unit:ammo` call it. Default its kind.
---@field missile? string A PNG file of what it shoots, pointing up.
---@field effect? string A PNG file that is shown where it hits.
---@field sound? string The name of the sound of its attack.
---@field ammo? integer The attacks that it can make in all. Default no limit.
---@field min_range? integer The nearest that a target may be. Default 0.
---@field range? number How far it reaches. This and the stats below default to the unit's.
---@field accuracy? number Chance to hit.
---@field attack_rate? number Attacks in a turn. Those that the unit has made with other weapons count towards it.
---@field splash? number The fraction of a hit dealt to units that share an edge with the target.
---@field damage? number Short for `melee_damage`, or with a missile weapon for `pierce_damage`.
---@field melee_damage? number Met by `melee_armour`.
---@field pierce_damage? number Met by `pierce_armour`.
---@field crush_damage? number Met by `crush_armour`.

--- A type of formation. It needs exactly one of `shape`, `layout` and `width`.
---@class acies.FormationDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field min? integer The fewest members. Below it, it becomes its `prior` or disbands. Default 1.
---@field classes? string[] A member must have one of these. Default open to all.
---@field factions? string[] Its side must be of one of these, or of no faction. Default open to all.
---@field shape? string A drawing with the front at the top. Each slot is some of the letters `lmrp`, and may end in a number for its place in the fill order. A `.` is a gap.
---@field slots? table<integer, acies.SlotExtras> More about the slots of a `shape`, by place in the fill order.
---@field layout? fun(roster: acies.Roster, params: table<string, acies.Value>): acies.SlotDefinition[] Gives the slots in fill order. It is cached.
---@field params? table<string, acies.Param> What a scenario, a player or a stance may choose about its layout.
---@field width? integer Makes one slot for each member, in rows this wide.
---@field faces? "forward"|"outward" `"outward"` turns every slot away from the anchor. Default `"forward"`.
---@field slot_rules? string[] The slot rules that decide who may take its slots. Default none.
---@field bonus? acies.StatValues Fractions gained by members within one step of their slots.
---@field add? acies.StatValues Amounts that are added to the stats of those who get the bonus.
---@field penalty? acies.StatValues Fractions lost by all members.
---@field bonus_for? string[] Narrows the bonus to these categories or classes. Default everyone.
---@field penalty_for? string[] Narrows the penalty to these categories or classes. Default everyone.
---@field support? number|acies.ByArc Taken from a melee attack's chance to hit, for each fellow member next to the target, up to 3. Default 0.1.
---@field arcs? "unit"|"slot" With `"slot"`, a member in place has its slot's front, flanks and rear, however it turns. Default `"slot"`.
---@field traits? string[] Words for `has_trait`. Default none.
---@field can_attack? boolean If false, members neither attack nor engage. Default true.
---@field next? string What it becomes when someone is left without a slot.
---@field prior? string What it becomes below `min`.
---@field marches_as? string The formation whose slots, bonus and penalty it takes on the march.
---@field cannot_become? string[] Types to which it refuses a direct change. Default none.
---@field turn_rate? integer The most eighths of a circle that it turns in one move, 1 to 4. Default 4.
---@field skills? string[] Skills of its own, whose functions are given the formation as `user`. Default none.
---@field stance? string Its stance. Default that of its leader.
---@field hooks? acies.Hooks Rules that change for its members, on the march and out of place too.

--- A parameter of a formation. A choice is kept, by name, when the formation changes type.
---@class acies.Param
---@field description? string What the window says about it.
---@field default? acies.Value It is needed, unless there are `choices`, where it defaults to the first.
---@field min? number The least that a number may be.
---@field max? number The most that a number may be.
---@field step? number How far apart numbers are, counting from the default. Default any number.
---@field choices? acies.Value[] The only values that it may have.

--- What a setting or a parameter may be.
---@alias acies.Value
---| number # Shown as a slider.
---| boolean # Shown as a tick box.
---| string # Shown as a list, if there are `choices`.

--- A number for each arc from which a blow may come.
---@class acies.ByArc
---@field front? number Default 0.
---@field flank? number Default 0.
---@field rear? number Default 0.

--- The units that a layout is to seat.
---@class acies.Roster
---@field count integer All of them.
---@field lead integer Those of the category `lead`.
---@field melee integer Those of the category `melee`.
---@field ranged integer Those of the category `ranged`.
---@field public protected integer Those of the category `protected`.
---@field classes table<string, integer> Those of each class. Nil for a class that nobody has.

--- A slot as a layout gives it. No two may share a tile, and at most one may accept `lead`.
---@class acies.SlotDefinition
---@field right integer Tiles to the right of the anchor.
---@field back integer Tiles behind the anchor.
---@field accepts acies.Category[] Who may take it.
---@field facing? acies.Facing The way that it faces, the formation's front being `"N"`. Default `"N"`.
---@field bonus? acies.StatValues Fractions gained by its holder while within one step of it.
---@field penalty? acies.StatValues Fractions lost by its holder while within one step of it.
---@field add? acies.StatValues Amounts gained by its holder while within one step of it.
---@field tags? string[] Words for slot rules and handlers to look for.
---@field classes? string[] Its holder needs one of these. Those who have one take it before other slots.

--- What a drawn shape cannot say about a slot.
---@class acies.SlotExtras
---@field facing? acies.Facing The way that it faces, the formation's front being `"N"`. Default `"N"`.
---@field bonus? acies.StatValues Fractions gained by its holder while within one step of it.
---@field penalty? acies.StatValues Fractions lost by its holder while within one step of it.
---@field add? acies.StatValues Amounts gained by its holder while within one step of it.
---@field tags? string[] Words for slot rules and handlers to look for.
---@field classes? string[] Its holder needs one of these. Those who have one take it before other slots.

--- A rule about which units may take which slots. It is asked whenever units are seated, swap slots, or fill a hole.
---@class acies.SlotRuleDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field accepts? fun(unit: acies.Unit, slot: acies.Slot, battle: acies.Battle): any Return false or nil to keep the unit out of the slot.
---@field prefers? fun(unit: acies.Unit, slot: acies.Slot, battle: acies.Battle): number|boolean|nil The unit takes the slot with the highest score. True counts as 1, and false or nil as 0.

--- A kind of ground.
---@class acies.TerrainDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field symbol string The one character that stands for it in a scenario's map. If mods share it, a `legend` settles it.
---@field cost? integer Steps to enter it, 1 to 255. Default 1.
---@field passable? boolean Whether units can enter it. Default true.
---@field costs? table<string, integer> Steps to enter it by class, in place of `cost`. Of several, the highest counts.
---@field closed_to? string[] Classes that cannot enter it, whatever else they are.
---@field open_to? string[] Classes that can enter it, though it is not `passable`.
---@field hides? boolean Whether it hides what lies beyond it. Default false.
---@field cover? number Taken from a missile's chance to hit a unit on it. Default 0.
---@field colour? string As `"#rrggbb"`. Default grey.
---@field sprite? string A stock sprite such as `"forest"`, or the path of a PNG file in the mod.

--- What a difference in elevation does. It costs nothing on a level map. Several add up.
---@class acies.SlopeDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field sight? number Tiles of sight gained for each level above the tile looked at. Default 0.
---@field range? number Tiles of a missile's range gained for each level above the target. Default 0.
---@field most? integer The most levels that count for those two. Default 9.
---@field hides? integer If given, a tile that is higher than both ends of a line hides it, and terrain that `hides` stands so many levels tall.
---@field hooks? acies.SlopeHooks Asked only about a blow between two levels.

--- The hooks of a slope. `context.rise` is how far above its target a blow starts.
---@class acies.SlopeHooks
---@field chance? fun(battle: acies.Battle, context: acies.Blow, value: number): number? The chance to hit, 0 to 1.
---@field damage_dealt? fun(battle: acies.Battle, context: acies.Blow, value: number): number? The damage of a hit, after armour and counters.
---@field damage_taken? fun(battle: acies.Battle, context: acies.Blow, value: number): number? The damage of a hit, after `damage_dealt`.

--- A kind of damage. Its armour works as the built-in ones do, and a `bonus` or `penalty` to `damage` or `armour` covers it.
---@class acies.DamageTypeDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.

--- A value that `acies.setting` reads. A battle keeps what was chosen, through undo and saves.
---@class acies.SettingDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field group? string The heading under which the window lists it, with others of that group.
---@field default? acies.Value It is needed, unless there are `choices`, where it defaults to the first.
---@field min? number The least that a number may be.
---@field max? number The most that a number may be.
---@field step? number How far apart numbers are, counting from the default. Default any number.
---@field choices? acies.Value[] The only values that it may have.

--- A scenario as a script. Its `on` and `hooks` act only in it.
---@class acies.ScenarioDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field objective? string What the player is to do, shown over the board.
---@field group? string The tab of the start screen that lists it: `"Learn"`, `"Battles"`, `"History"` or a name of your own.
---@field order? integer Its place in that group. Those with none come last.
---@field next? string The scenario that the window offers once this one is won.
---@field advice? table<string, string> What to try, by side. With it, the window opens on a briefing that lets the player take any of those sides.
---@field recorded? acies.RecordedResult How the real battle came out. The window's result compares the two.
---@field build? fun(dice: acies.Dice): acies.Scenario Makes the map and sides. Without it, a scenario file names this as its `script`.
---@field on? table<acies.EventName, function> Handlers by event, as for `acies.on`. They run after all others.
---@field hooks? table<acies.HookName, function> Hooks by name, as for `acies.hook`.

--- How the real battle that a scenario stands for came out.
---@class acies.RecordedResult
---@field winner string The name of a side.
---@field dead? table<string, number> The share of each side's men who died, from 0 to 1, where that is known.

--- What `build` is given. The same seed gives the same rolls.
---@class acies.Dice
local Dice = {}

--- A whole number from 1 to `n`.
---@param n integer
---@return integer
function Dice:random(n) end

--- A stat of a mod's own. Units, modifiers and `unit:stat` take it as they do the built-in ones.
---@class acies.StatDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field default? number Its value for a unit type that does not give it. Default 0.

--- A change to a unit, put on it by `battle:add_status`.
---@class acies.StatusDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field bonus? acies.StatValues Fractions gained.
---@field penalty? acies.StatValues Fractions lost.
---@field add? acies.StatValues Amounts added before the fractions. They may be negative.
---@field hooks? acies.Hooks Rules that change for units that have it.
---@field ignores_player? boolean Neither the player nor a commander can command a loose unit that has it, or a formation that it leads. Stances and mods still do.
---@field flees? boolean Its bearer is running away. It engages nobody, is a target of last resort, and is drawn so. Default false.
---@field charges? boolean The window shows its bearer as charging home, and throwing back those whom it hits. Default false.
---@field can_attack? boolean With false, its bearer has no attack or attack skill, and engages nobody. Default true.

--- A number that every unit keeps. It starts at 0 and never goes below. Its bonus, penalty and amounts are
--- multiplied by its value.
---@class acies.MeterDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field max? number The most that it can be. Default 1.
---@field bonus? acies.StatValues Fractions gained.
---@field penalty? acies.StatValues Fractions lost.
---@field add? acies.StatValues Amounts added before the fractions. They may be negative.

--- Handlers and hooks for every battle, as `acies.on` and `acies.hook` give, under one name.
---@class acies.RuleDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field on? table<acies.EventName, function> Its handlers, by event.
---@field hooks? table<acies.HookName, function> Its hooks, by name.
---@field enabled? boolean With false it does nothing until it is switched on. Default true.

--- Something that a unit or a formation can do. Its functions get the `target` as a unit, a tile or nil. A formation's
--- range is from its nearest member. Its `"attack"` skill is called for by an active member before any has attacked,
--- and replaces the attacks of all.
---@class acies.SkillDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field phase? acies.Phase A `"move"` skill does not use up the move, and an `"attack"` skill replaces the turn's attacks. Default `"attack"`.
---@field target? "enemy"|"ally"|"tile"|"none" What it is aimed at. A unit is its own ally. Default `"none"`.
---@field range? integer The farthest that the target may be, in any direction. Default 1.
---@field area? integer The radius around the target that the window shows while aiming. `use` does the work. Default 0.
---@field missile? string A PNG file, pointing up, that flies from the user to the target.
---@field effect? string A PNG file that bursts over the `area`.
---@field sound? string The name of a sound that is played when it is used.
---@field cooldown? integer Used on turn `t`, it is ready on `t + cooldown`. Default 0.
---@field use fun(battle: acies.Battle, user: any, target: any) Carries the skill out. Effects work here.
---@field can_use? fun(battle: acies.Battle, user: any, target: any): any Return false or nil to refuse this target.
---@field score? fun(battle: acies.Battle, user: any, target: any): number|boolean|nil How good this target is. Stances use the skill on the best target whose score is above 0. True counts as 1.
---@field score_members? boolean With false, it is meant for loose units: `score` is asked only for them, and a whole formation has no button for it. Default true.

--- The AI of a loose unit or a formation. Its functions return a command, or nil to pass, and are asked again for as long as the actor
--- can still act. They are not asked while it has an order to move or to use a skill. Under an order to attack they are still asked,
--- and decide how far to go. Return `actor.current_order` to simply obey.
---@class acies.StanceDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field default? boolean Makes it the stance of units that have no other. Default false.
---@field move? fun(battle: acies.Battle, actor: acies.Actor): acies.Command? For a loose unit or a formation.
---@field attack? fun(battle: acies.Battle, unit: acies.Unit): acies.Command? For each unit, members too.

--- An AI that plans for a whole side. It sees only what its side does, and may do what a player may: `order`, `set_stance`,
--- `form`, `join`, `leave`, `become`, `set_params` and `disband`. It may also use `storage` and `random`.
---@class acies.CommanderDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field plan fun(battle: acies.Battle, side: string) Called as each turn begins, once initiative is rolled.

--- A bar on a unit or a formation's banner, and in Inspect.
---@class acies.GaugeDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field colour? string As `"#rrggbb"`. Default blue.
---@field value fun(battle: acies.Battle, actor: acies.Actor): number|acies.Reading|nil How full it is, from 0 to 1. Nil shows none.

--- What a gauge shows.
---@class acies.Reading
---@field share number How full it is, from 0 to 1.
---@field label? string A word for the banner and Inspect.
---@field details? string[] Lines for Inspect, which say how it came about.
---@field colour? string Takes the place of the gauge's.

--- Shapes on the map. It is asked again whenever the battle changes, and may not change anything.
---@class acies.OverlayDefinition
---@field name? string What the window calls it. Default its id, in capitalised words.
---@field description? string What the window says about it.
---@field based_on? string The id of another definition of this kind, whose fields it starts from.
---@field colour? string Of shapes that give none, as `"#rrggbb"`. Default yellow.
---@field shown? boolean Whether it is on until the player switches it in the Mods tab. Default true.
---@field draw fun(battle: acies.Battle): acies.Shape[]? Returns the shapes to draw, which may be 10,000 at most.

--- A shape has exactly one of its first six fields. Under fog of war, one that is placed by a unit or formation is
--- hidden with it.
---@class acies.Shape
---@field tile? acies.Place Tints a tile.
---@field area? acies.Place[] A rectangle around these places.
---@field circle? acies.Place A circle about this place.
---@field line? acies.Place[] A line through these places.
---@field arrow? acies.Place[] The same, with a head at the last.
---@field at? acies.Place Nothing but the `text`.
---@field text? string Written above its first place.
---@field radius? number Of a circle, in tiles. Default 0.5.
---@field colour? string Takes the place of the overlay's.
---@field opacity? number From 0 to 1.

--- Changes to stats. A stat is `(base + amounts) * (1 + bonuses - penalties)`, and never below 0.
---@class acies.Modifiers
---@field bonus? acies.StatValues Fractions gained.
---@field penalty? acies.StatValues Fractions lost.
---@field add? acies.StatValues Amounts, which may be negative.

--- Numbers by the name of a stat.
---@alias acies.StatValues
---| table<string, number> # As in `{ speed = 0.2 }`. `damage` and `armour` each name three stats.

-- # Words and places
-- `x` grows east and `y` south, from 0. A diagonal step counts as one tile of distance. The engine gives ids in full, as `mod:name`.

--- A tile, as the engine gives it.
---@class acies.Tile
---@field x integer Its column.
---@field y integer Its row.

--- Anything that names a tile.
---@alias acies.Place
---| acies.Tile # Any table with `x` and `y`.
---| integer[] # A pair, as in `{ 3, 4 }`.
---| acies.Unit # Where it stands.
---| acies.Formation # Its anchor.

--- Something that takes a move: a loose unit or a formation. A field that only the other kind has reads as nil, so one stance can serve both.
---@alias acies.Actor
---| acies.Unit # Its `kind` is `"unit"`.
---| acies.Formation # Its `kind` is `"formation"`.

--- A direction.
---@alias acies.Facing
---| "N" # Up.
---| "NE" # Up and right.
---| "E" # Right.
---| "SE" # Down and right.
---| "S" # Down.
---| "SW" # Down and left.
---| "W" # Left.
---| "NW" # Up and left.

--- A unit's part in a formation. Slots are chosen in this order.
---@alias acies.Category
---| "lead" # `l` in a shape. The unit in that slot leads the formation.
---| "melee" # `m` in a shape.
---| "ranged" # `r` in a shape.
---| "protected" # `p` in a shape.

--- How a unit attacks.
---@alias acies.Weapon
---| "melee" # It engages and strikes the three tiles before it.
---| "missile" # It shoots in any direction, along a clear line.

--- A part of the turn.
---@alias acies.Phase
---| "move" # Lowest roll first.
---| "attack" # Highest roll first.

--- The side from which a unit is attacked.
---@alias acies.Arc
---| "front" # Up to 45 degrees from its facing.
---| "flank" # 90 degrees: 0.1 more chance to hit.
---| "rear" # More than 90 degrees: 0.2 more chance to hit.

--- How an enemy holds a unit.
---@alias acies.Engagement
---| "none" # It moves freely.
---| "partial" # It moves one step at most.
---| "full" # It may only step to a tile that the same enemy engages partially.

--- Why something was refused. What can be refused returns nil, this code and a message, and changes nothing.
---@alias acies.Refusal
---| "wrong_phase" # Not in this phase, the unit has moved already, or the battle is over.
---| "engaged" # Engagement at the starting tile forbids the move.
---| "unreachable" # Any other tile that the unit cannot end on.
---| "out_of_reach" # The target is too far, too near, outside the arc, hidden, or of the wrong kind.
---| "cannot_attack" # Unarmed, out of ammunition, marching, out of attacks, or in a formation that forbids it.
---| "cooldown" # The skill is not ready.
---| "not_allowed" # The unit's `formations`, its class or its faction forbids it, or `cannot_become` or `can_use` does. It also stands for any other reason.
---| "too_few" # Fewer than `min` could be seated.
---| "no_slot" # No slot accepts the unit, or a slot rule refuses it.

-- # Commands
-- A command is a plain table that tells the active unit or formation to do one thing, such as `{ move = { 3, 4 } }`.
-- A stance returns one, and a test or the console passes one to `battle:play`. Nil or `{}` passes.

--- What the active unit or formation is to do.
---@class acies.Command
---@field move? acies.Place A unit's move, or a formation's Move.
---@field via? acies.Place[] With `move`: waypoints on the way. A unit takes them only in a standing order.
---@field facing? acies.Facing Alone, or with `move` or `attack_area`: how to face at the end.
---@field withdraw? acies.Place A formation steps back to this place, with its front as it is.
---@field attack_area? acies.Place The centre of a formation's Attack.
---@field radius? integer With `attack_area`: how far the area reaches from its centre. Default 1.
---@field advance? integer With `attack_area`: the most steps that the anchor may take. Default its pace.
---@field step_out? integer With `attack_area`: how far members may leave their slots to reach an enemy. Default 0.
---@field hold? boolean Ends the standing order, and stays put.
---@field attack? acies.Unit One attack. The unit stays active while it has more.
---@field with? string With `attack`: the name of the weapon. Default the one that is expected to do most harm.
---@field skill? string A skill to use: the actor's own, else its formation's. After a movement skill the actor stays active.
---@field target? acies.Place With `skill`: the unit or tile that it is aimed at.
---@field become? string A formation changes to this type, and stays active.
---@field params? table<string, acies.Value> A formation changes these parameters, and stays active.
---@field unit? acies.Unit Makes it this member's own skill or move. Its formation stays active.

--- What each feature of a tile is worth to `unit:best_move`. Each is 0 by default, and negative to avoid it.
---@class acies.Weights
---@field strike? number Having a target.
---@field damage? number Each point of damage expected on the best target.
---@field wounded? number The share of its health that the target has lost.
---@field flank? number Being on the target's flank.
---@field rear? number Being in the target's rear.
---@field committed? number Being on the flank or rear of a target that has moved, and so cannot turn.
---@field exposed? number Each enemy next to the tile that would be on a melee unit's flank or rear.
---@field engaged? number Each enemy that engages the tile.
---@field threatened? number Each melee enemy that could strike the tile this turn.
---@field distance? number Each step from the nearest enemy, up to the unit's range.
---@field cover? number The cover of the tile's terrain.
---@field elevation? number Each level of the tile's elevation.
---@field friends? number Each friend next to the tile.
---@field steps? number Each step walked.
---@field approach? number Each step nearer to `toward`.
---@field toward? acies.Place The goal for `approach`.
---@field watch? acies.Place Where to face when there is nobody to strike. Default `toward`.
---@field home? acies.Place Only tiles within `leash` of this, and the unit's own, are considered.
---@field leash? integer How far from `home` it may go.

-- # The battle
-- The battle, its units and its formations are given to you as handles. A handle's fields can only be read, and are always up to date.
-- Two handles to the same thing are equal, and you can use one as a table key. Queries work in every callback that is given a battle.

--- A battle.
---@class acies.Battle
---@field turn integer The turn. The first is 1.
---@field phase acies.Phase The phase in play.
---@field winner? string The name of the side that has won. Of allies, the first listed.
---@field over boolean Whether it has ended, in a win or a draw.
---@field width integer The map's width in tiles.
---@field dice boolean Whether dice are rolled. A rule with luck in it should give its average if not.
---@field turn_limit integer The turn after which it is a draw.
---@field height integer The map's height in tiles.
---@field sides string[] The sides' names, in order.
---@field scenario? string The id of the registered scenario whose rules apply.
---@field forked boolean Whether this is a fork.
---@field foresight integer The unit-turns that this callback may still play in forks, of 50,000.
---@field storage table The calling mod's own plain data, which survives reload, undo and saving.
local Battle = {}

--- A unit by its name or id. The dead are found too.
---@param name string|integer
---@return acies.Unit?
function Battle:unit(name) end

--- A formation by its name or id. Nil once it has disbanded.
---@param name string|integer
---@return acies.Formation?
function Battle:formation(name) end

--- The living units, in order of placing.
---@param which? string|acies.Filter A side's name, or a filter. Default all.
---@return acies.Unit[]
function Battle:units(which) end

--- The formations, in order of forming.
---@param which? string|acies.Filter A side's name, or a filter. Default all.
---@return acies.Formation[]
function Battle:formations(which) end

--- Every actor: first the formations, and then the loose units.
---@param which? string|acies.Filter A side's name, or a filter. Default all.
---@return acies.Actor[]
function Battle:actors(which) end

--- Totals of a side's units, or of just those that have a status.
---@param side string
---@param status? string
---@return acies.Muster
function Battle:muster(side, status) end

--- Every unit that stands next to an enemy, in order of placing. Those who flee are in contact with nobody.
---@param which? string|acies.Filter A side's name, or a filter. Default all.
---@return acies.Grips[]
function Battle:contacts(which) end

--- The units of `battle:contacts()`, and nothing else about them. It is several times quicker.
---@return acies.Unit[]
function Battle:units_in_contact() end

--- Whether two sides are of one team. A side is its own ally.
---@param one string
---@param other string
---@return boolean
function Battle:allied(one, other) end

--- The latest 100 of what `battle:message` has said, the oldest first.
---@return acies.Message[]
function Battle:messages() end

--- What an overlay draws now, for tests.
---@param id string
---@return acies.Drawn[]
function Battle:overlay(id) end

--- Who is to act. Nil once the battle is over.
---@return acies.Actor?
function Battle:active() end

--- Who is still to act before the phase changes, the active one first.
---@return acies.Actor[]
function Battle:queue() end

--- A hash of the whole state.
---@return string
function Battle:digest() end

--- Whether a side, or an ally of it, sees a unit or a tile.
---@param side string
---@param place acies.Place
---@return boolean
function Battle:sees(side, place) end

--- The unit on a tile.
---@param place acies.Place
---@return acies.Unit?
function Battle:unit_at(place) end

--- The units within `radius` of a place, seen or not, in order of placing.
---@param place acies.Place
---@param radius number
---@param which? string|acies.Filter A side's name, or a filter. Default all.
---@return acies.Unit[]
function Battle:units_near(place, radius, which) end

--- How many units `units_near` would give. It is quicker, since it makes no list.
---@param place acies.Place
---@param radius number
---@param which? string|acies.Filter A side's name, or a filter. Default all.
---@return integer
function Battle:count_near(place, radius, which) end

--- The enemies that `side` sees within `radius` of a place.
---@param place acies.Place
---@param radius number
---@param side string
---@return acies.Unit[]
function Battle:enemies_near(place, radius, side) end

--- The enemies that `side` sees and that could strike a tile, going by steps and range alone, up to 16 away.
---@param place acies.Place
---@param side string
---@return acies.Unit[]
function Battle:threats(place, side) end

--- The distance in tiles, where a diagonal step counts as one.
---@param from acies.Place
---@param to acies.Place
---@return integer
function Battle:distance(from, to) end

--- The nearest facing from one place to another. Nil if they are the same.
---@param from acies.Place
---@param to acies.Place
---@return acies.Facing?
function Battle:direction(from, to) end

--- The tile so many steps away in a direction. It may be off the map.
---@param from acies.Place
---@param facing acies.Facing
---@param steps? integer Default 1. Negative goes backward.
---@return acies.Tile
function Battle:step(from, facing, steps) end

--- A facing turned clockwise by eighths of a circle, or anticlockwise if they are negative.
---@param facing acies.Facing
---@param eighths integer
---@return acies.Facing
function Battle:turned(facing, eighths) end

--- The arc of a unit in which a place lies.
---@param target acies.Unit
---@param from acies.Place
---@return acies.Arc
function Battle:arc(target, from) end

--- Whether no terrain or hill hides one place from the other.
---@param from acies.Place
---@param to acies.Place
---@return boolean
function Battle:clear_line(from, to) end

--- The tiles of the straight line between two places, without the first.
---@param from acies.Place
---@param to acies.Place
---@return acies.Tile[]
function Battle:line(from, to) end

--- The ground at a place. Nil off the map.
---@param place acies.Place
---@param unit? acies.Unit Gives `cost` and `passable` for its classes. Default for no class.
---@return acies.Terrain?
function Battle:terrain(place, unit) end

--- Whether the terrain allows a path between two places. If `from` is a unit or formation, the path must be one that it can take.
---@param from acies.Place
---@param to acies.Place
---@return boolean
function Battle:connected(from, to) end

--- The tiles of a way over terrain, without the first, whatever units stand on it. Nil if there is none. From a
--- unit or formation, it is the cheapest that it can take.
---@param from acies.Place
---@param to acies.Place
---@return acies.Tile[]?
function Battle:path(from, to) end

--- Says whether a command would be accepted, without playing it.
---@param command acies.Command?
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:check(command) end

--- A seeded whole number from 1 to `n`. It works where effects do, and in stances.
---@param n integer
---@return integer
function Battle:random(n) end

--- A unit that stands next to an enemy.
---@class acies.Grips
---@field unit acies.Unit Who it is.
---@field enemy acies.Unit Of the enemies next to it, the one most nearly ahead.
---@field arc acies.Arc Its own arc in which that enemy stands.
---@field depth integer The men of its `file`, less those behind it who have an enemy on their own flank or rear.
---@field shoulders integer The friends who stand to its left and right: 0, 1 or 2.

--- Chooses units or formations, which is much quicker than asking each one in a loop. To pass, one must meet every
--- condition that is given. A formation neither flees nor has a status, and its meter is the mean of its members' values.
---@class acies.Filter
---@field side? string It is of this side.
---@field allied_with? string It is of this side, or of an ally of it.
---@field hostile_to? string It is an enemy of this side.
---@field flees? boolean Whether it is running away.
---@field status? string It has this status.
---@field meter? string|string[] This meter, or any one of these, is above 0.
---@field at_least? number That meter is also this high or higher.

--- Sums of `cost`, in which a unit that costs less than 1 counts as 1.
---@class acies.Muster
---@field fielded number Of all that have been on the board, the dead and the removed too.
---@field alive number Of the living.
---@field removed number Of those who were taken off the board without dying.
---@field strength number Of the living, each by its share of health.
---@field men integer How many have been on the board. This and `dead` are counts, and not costs.
---@field dead integer How many of them have died.

--- The ground of one tile.
---@class acies.Terrain
---@field id string Its terrain's id.
---@field cost? integer Steps to enter it. Nil if it is impassable.
---@field passable boolean Whether units can enter it.
---@field hides boolean Whether it hides what lies beyond it.
---@field cover number Taken from a missile's chance to hit a unit on it.
---@field elevation integer From 0 to 9.

--- What a mod has told the player.
---@class acies.Message
---@field turn integer When it was said.
---@field text string What was said.

--- A shape, as the window has read it.
---@class acies.Drawn
---@field figure "tile"|"area"|"circle"|"line"|"arrow"|"text" Which it is.
---@field places acies.Tile[] Where it is.
---@field text? string What is written by it.

-- # Effects
-- An effect is a function that changes the battle at once. You can call one in a skill's `use`, an event handler, a test or the console.
-- Anywhere else it is an error. An effect that is refused changes nothing, and returns nil, a code and a message.

--- Takes health away. A number ignores armour and hooks. Amounts by type, as in `{ fire = 20, crush = 5 }`, are met by
--- armour and go through `damage_dealt` and `damage_taken`, with the first type as the `weapon`. With no `source`, only
--- `damage_taken` is asked, and the unit is its own `attacker`. The dead take no harm.
---@param unit acies.Unit
---@param amount number|table<string, number>
---@param source? acies.Unit Who is named in `unit_damaged` and `unit_died`.
---@return true ok
function Battle:damage(unit, amount, source) end

--- Gives a living unit health, up to its `hitpoints`.
---@param unit acies.Unit
---@param amount number
---@return true ok
function Battle:heal(unit, amount) end

--- One attack, in any phase, which does not use up the attacker's own. The target must be in reach.
---@param attacker acies.Unit
---@param target acies.Unit
---@param with? string The name of the weapon. Default the one that is expected to do most harm.
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:attack(attacker, target, with) end

--- Sets what a weapon has left, up to its `ammo`.
---@param unit acies.Unit
---@param weapon string
---@param left integer
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:set_ammo(unit, weapon, left) end

--- Changes a tile's terrain. A unit that cannot stand on the new one is set down on the nearest free tile, on
--- its own side of any wall.
---@param place acies.Place
---@param terrain string
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:set_terrain(place, terrain) end

--- Moves a unit to any free tile, whatever its engagement. It keeps its facing, and its steps are `pushed`.
---@param unit acies.Unit
---@param to acies.Place
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:push(unit, to) end

--- Moves a unit one tile, with the unbroken row of friends before and behind it on that line. Their slots go with them,
--- so a formation bends. It takes its own shape again once no member stands next to an enemy.
---@param unit acies.Unit
---@param way acies.Facing
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:push_file(unit, way) end

--- Sets a meter, within its range.
---@param who acies.Actor|acies.Unit[]|acies.Filter A unit, a formation's members, a list of units, or all who pass a filter.
---@param id string
---@param value number
---@return true
function Battle:set_meter(who, id, value) end

--- Adds to a meter, within its range.
---@param who acies.Actor|acies.Unit[]|acies.Filter A unit, a formation's members, a list of units, or all who pass a filter.
---@param id string
---@param amount number It may be negative.
---@return true
function Battle:add_meter(who, id, amount) end

--- Two units change tiles, whatever their engagement. Members keep their slots.
---@param one acies.Unit
---@param other acies.Unit
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:swap(one, other) end

--- Turns a unit.
---@param unit acies.Unit
---@param facing acies.Facing
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:face(unit, facing) end

--- Ends a unit's move, or takes away the steps of one that is still to come this turn.
---@param unit acies.Unit
---@return true ok
function Battle:halt(unit) end

--- Puts a status on units, in place of any that they have of the same id.
---@param who acies.Actor|acies.Unit[]|acies.Filter A unit, a formation's members, a list of units, or all who pass a filter.
---@param status string
---@param turns? integer How long it lasts, this turn included. Default until it is removed.
---@param modifiers? acies.Modifiers Computed changes, on top of the status's own.
---@return true ok
function Battle:add_status(who, status, turns, modifiers) end

--- Takes a status off those units that have it.
---@param who acies.Actor|acies.Unit[]|acies.Filter A unit, a formation's members, a list of units, or all who pass a filter.
---@param status string
---@return true ok
function Battle:remove_status(who, status) end

--- Sets the stance of a unit or formation. Nil goes back to its type's own.
---@param actor acies.Actor
---@param stance? string
---@return true ok
function Battle:set_stance(actor, stance) end

--- Puts a new unit on a free tile. It takes part in this turn only if it comes in the movement phase.
---@param recruit acies.Recruit
---@return acies.Unit? unit
---@return acies.Refusal? code
---@return string? message
function Battle:spawn(recruit) end

--- Puts a new formation on the board, with its members in their slots. If any of those is blocked, it comes in beside
--- the place. It is refused only if there is no room for its men.
---@param side string
---@param body acies.Reinforcement
---@return acies.Formation? formation
---@return acies.Refusal? code
---@return string? message
function Battle:deploy(side, body) end

--- Takes a unit off the board without a death.
---@param unit acies.Unit
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:remove(unit) end

--- Makes a formation, and moves nobody. Those who may not join, or find no slot, stay as they are.
---@param type string
---@param units acies.Unit[]
---@param options? acies.FormOptions
---@return acies.Formation? formation
---@return acies.Refusal? code
---@return string? message
function Battle:form(type, units, options) end

--- Gives each unit of a group a standing Move to its own place, in rows. Those who have no way to the goal go as near
--- as they can.
---@param units acies.Unit[]
---@param order? acies.GroupOrder
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:order(units, order) end

--- Ends the battle, whatever any hook would say.
---@param winner string A side's name, or `"draw"`. Its allies win with it.
---@param reason? string A sentence for the result.
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:finish(winner, reason) end

--- Ends the battle, unless a `victory` hook says to go on or names another winner. It is for a rule of victory that a
--- scenario should be able to overrule.
---@param winner string A side's name, or `"draw"`.
---@param reason? string A sentence for the result.
---@return boolean? ended
---@return acies.Refusal? code
---@return string? message
function Battle:award(winner, reason) end

--- Writes a line, of up to 200 characters, in the battle's log.
---@param text string
---@param about? acies.Actor Under fog of war, only a line about someone whom the player can see is shown.
---@return true ok
function Battle:log(text, about) end

--- Adds to a count of your own, which the lab reports as a mean and writes to its CSV file. It changes nothing in the
--- battle. A battle may have 1,000 names.
---@param name string
---@param amount? number Default 1.
---@return true ok
function Battle:record(name, amount) end

--- Tells the player something, in up to 200 characters: over the board for a turn or two, and in the log.
---@param text string
---@return true ok
function Battle:message(text) end

--- Tells the player of something at once, with a link to where it happened, and writes it in the log. The window stops
--- running on for it. Under fog of war he is told only of what he can see.
---@param text string Up to 200 characters.
---@param about acies.Actor
---@param options? acies.AnnounceOptions
---@return true ok
function Battle:announce(text, about, options) end

--- Marks a tile in the window.
---@param place acies.Place
---@param options? acies.MarkOptions
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:mark(place, options) end

--- A unit for `battle:spawn`.
---@class acies.Recruit
---@field type string Its type.
---@field side string Its side's name.
---@field at acies.Place Where it appears.
---@field facing? acies.Facing Default `"N"`.
---@field name? string A name that nobody living has.
---@field stance? string Default its type's.

--- A formation for `battle:deploy`.
---@class acies.Reinforcement
---@field type string Its type.
---@field at acies.Place Its anchor.
---@field units table<string, integer> How many of each unit type.
---@field facing? acies.Facing Default `"N"`.
---@field name? string A name that nobody living has.
---@field stance? string Default its type's, or else its leader's.
---@field params? table<string, acies.Value> Default its type's.

--- Options of `battle:form`.
---@class acies.FormOptions
---@field at? acies.Place The anchor. Default around where the units stand.
---@field facing? acies.Facing Default the way that they face on the whole.
---@field name? string A name that nobody living has.

--- A Move for `battle:order`.
---@class acies.GroupOrder
---@field move? acies.Place Where the group is to stand.
---@field via? acies.Place[] Waypoints on the way.
---@field facing? acies.Facing How it is to face there.
---@field width? integer Units in a row.

--- Options of `battle:announce`.
---@class acies.AnnounceOptions
---@field sound? string The name of a sound to play.
---@field plays_out? integer The window lets stances play this many turns for the player, as for a pursuit. Default 0.

--- Options of `battle:mark`.
---@class acies.MarkOptions
---@field colour? string As `"#rrggbb"`. Default yellow.
---@field label? string Text to show with it.
---@field turns? integer How long it lasts, this turn included. 0 takes a mark away. Default 1.

-- # Units

--- A unit. Its handle stays readable after it dies.
---@class acies.Unit
---@field kind "unit" Tells it from a formation.
---@field id integer Its number, from 1 in order of placing.
---@field name? string The name that it was given.
---@field type string Its type's id.
---@field side string Its side's name.
---@field category acies.Category Its type's category.
---@field weapon? acies.Weapon The kind of its main weapon. Nil if it is unarmed, or all are spent.
---@field weapons acies.Arm[] All that it carries, in its type's order.
---@field cost number Its type's cost.
---@field skills string[] The ids of its skills.
---@field x integer Its column.
---@field y integer Its row.
---@field facing acies.Facing The way that it faces.
---@field alive boolean Whether it is on the board.
---@field hp number Its health in points. 0 once it is dead.
---@field health number Its health as a share of its `hitpoints`, from 0 to 1.
---@field stance string The id of the stance that plays it: for a member, its formation's.
---@field own_stance? string The stance that a scenario, a player or `set_stance` gave it, if any.
---@field current_order? acies.Command Its standing Move, Attack or skill.
---@field formation? acies.Formation The formation of which it is a member.
---@field slot? integer Its slot's place in the fill order.
---@field in_place boolean Whether it is a member within one step of its slot.
---@field roll number This turn's initiative.
---@field moved boolean Whether it has had its move this turn.
---@field walked integer The tiles that it has walked this turn.
---@field run_up integer How many tiles that walking has carried it the way that it faces.
---@field front acies.Facing The facing from which its arcs are measured: its slot's while it is in place, else its own.
---@field ground_cost integer What the terrain under it costs it to enter.
---@field flees boolean Whether it has a status that `flees`.
---@field statuses string[] The ids of its statuses.
local Unit = {}

--- A stat's value, with every bonus and penalty and its main weapon. It takes one stat, so not `damage` or `armour`.
---@param name string
---@return number
function Unit:stat(name) end

--- Whether its type has a class.
---@param class string
---@return boolean
function Unit:has_class(class) end

--- Whether its type has a trait.
---@param trait string
---@return boolean
function Unit:has_trait(trait) end

--- Whether it has a status.
---@param status string
---@return boolean
function Unit:has_status(status) end

--- The turns until a skill is ready: 0 when it is.
---@param skill string
---@return integer
function Unit:cooldown(skill) end

--- The attacks that a weapon has left. Nil if it has no limit.
---@param weapon string
---@return integer?
function Unit:ammo(weapon) end

--- The steps that it has this turn.
---@return integer
function Unit:steps() end

--- The strongest hold that any enemy has on it where it stands.
---@return acies.Engagement
function Unit:engagement() end

--- The enemies that engage it, in order of placing.
---@return acies.Unit[]
function Unit:engagers() end

--- How it engages a tile.
---@param place acies.Place
---@return acies.Engagement
function Unit:engages(place) end

--- The tiles that it engages, fully or partially.
---@return acies.Tile[]
function Unit:engaged_tiles() end

--- The other tiles where a move now could end.
---@return acies.Tile[]
function Unit:reachable() end

--- The tiles that a move now to a place would step on.
---@param place acies.Place
---@return acies.Tile[]? path
---@return acies.Refusal? code
---@return string? message
function Unit:path_to(place) end

--- The figures of an attack on a target, whether or not it is in reach.
---@param target acies.Unit
---@param from? acies.Place Default where the unit stands.
---@param with? string The name of the weapon. Default the one that it would use from there.
---@return acies.Preview
function Unit:preview(target, from, with) end

--- The enemies that its weapons reach as it stands, in order of placing.
---@param with? string The name of one weapon. Default any.
---@return acies.Unit[]
function Unit:targets(with) end

--- The target that it is expected to hurt most; of equals, the most wounded.
---@return acies.Unit?
function Unit:best_target() end

--- The attack to make now, if any. It takes a kill of an armed enemy, else does most harm, counting splash on
--- friends against it. Under an Attack with nobody in the area, a shooter takes on anyone who is armed.
---@return acies.Command?
function Unit:best_attack() end

--- The use of a ready skill of this phase whose `score` is highest, if any is above 0. In the attack phase a member
--- tries its formation's skills first.
---@return acies.Command? command
---@return number? score
function Unit:best_skill() end

--- The tile and facing that score highest for a move now. Staying put is among the choices, and wins a tie.
---@param weights? acies.Weights
---@return acies.Command command
---@return number score
---@return acies.Unit? target Whom it could strike from there.
function Unit:best_move(weights) end

--- Its value of a meter.
---@param id string
---@return number
function Unit:meter(id) end

--- Each of its meters that is above 0, by its full id. That is quicker than asking for them one by one.
---@return table<string, number>
function Unit:meters() end

--- As `battle:contacts`, for this unit alone.
---@param arcs? acies.Arc[] Only contacts whose `arc` is one of these. Default all.
---@return acies.Grips[]
function Unit:contacts(arcs) end

--- Its file: itself, and a friend for each rank that stands behind it without a gap, up to 16.
---@param front? acies.Facing The way that the file faces. Default its `front`.
---@return acies.Unit[]
function Unit:file(front) end

--- What a gauge shows for it, if anything.
---@param id string
---@return number? share
---@return string? label
function Unit:gauge(id) end

--- The nearest enemy that its side sees. Those who flee are a last resort.
---@param within_grasp? boolean If true, melee troops ignore enemies that they have no path to.
---@param without? string Enemies with this status are ignored.
---@param within? integer The farthest that it looks, which is much quicker in a large battle. Default any distance.
---@return acies.Unit? enemy
---@return integer? distance
function Unit:nearest_enemy(within_grasp, without, within) end

--- An effect: gives a loose unit a standing Move or Attack, or any unit a skill to use. Nil or `{ hold = true }` ends one.
---@param command acies.Command?
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Unit:order(command) end

--- An effect: keeps one of its skills from the stance, so that only an order uses it. False gives it back.
---@param skill string
---@param is_reserved? boolean
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Unit:reserve(skill, is_reserved) end

--- A weapon as it is now, with bonuses.
---@class acies.Arm
---@field name string Its name.
---@field kind acies.Weapon How it attacks.
---@field range integer How far it reaches on the level.
---@field min_range integer The nearest that a target may be.
---@field ammo? integer What it has left. Nil if it has no limit.

--- An attack worked out. The attack itself uses the same figures.
---@class acies.Preview
---@field chance number The chance to hit.
---@field damage number The damage of a hit.
---@field arc acies.Arc The target's arc in which the attacker stands.

-- # Formations
-- In a test or the console, `battle:form`, `join`, `leave`, `become` and `disband` are for the movement phase and
-- those who have not moved. A skill or an event handler may use them at any time.

--- A formation.
---@class acies.Formation
---@field kind "formation" Tells it from a unit.
---@field id integer Its number, from 1 in order of forming.
---@field name? string The name that it was given.
---@field type string Its type's id.
---@field form string The id of the shape in use: its type, or on the march that type's `marches_as`.
---@field side string Its side's name.
---@field x integer Its anchor's column.
---@field y integer Its anchor's row.
---@field facing acies.Facing The way that its front faces.
---@field alive boolean False once it has disbanded.
---@field members acies.Unit[] Its members in fill order.
---@field size integer How many members it has.
---@field commander? acies.Unit Its leader, who is the member in its lead slot, or else its first member. Nil once it has disbanded.
---@field stance? string The id of the stance set for it, else its type's, or else its leader's while it has one.
---@field own_stance? string The stance that a scenario, a player or `set_stance` gave it, if any.
---@field current_order? acies.Command Its standing Move, Attack or skill.
---@field moved boolean Whether it has had its move this turn.
---@field advancing boolean Whether it has made an Attack this turn with an `advance` that was not 0.
---@field run_up integer The longest `run_up` among its members.
---@field ground_cost integer The highest `ground_cost` among its members.
---@field can_attack boolean Whether its type lets members attack.
---@field params table<string, acies.Value> Its parameters, chosen or by default.
---@field skills string[] The ids of its own skills.
local Formation = {}

--- Its slots in fill order, empty ones too.
---@return acies.Slot[]
function Formation:slots() end

--- The middle of where its members stand.
---@return acies.Tile
function Formation:centre() end

--- The files in which its members stand. They are numbered from left to right across the whole map, so two formations
--- can be compared.
---@param facing? acies.Facing The way that the files run. Default its own facing.
---@return integer left
---@return integer right
---@return integer files How many have a member in them.
function Formation:frontage(facing) end

--- The steps that it has this turn in its own shape: those of its slowest member.
---@return integer
function Formation:steps() end

--- Whether its type has a trait.
---@param trait string
---@return boolean
function Formation:has_trait(trait) end

--- The turns until one of its own skills is ready: 0 when it is.
---@param skill string
---@return integer
function Formation:cooldown(skill) end

--- The use of a ready skill of its own, of this phase, whose `score` is highest, if any is above 0.
---@return acies.Command? command
---@return number? score
function Formation:best_skill() end

--- Its own `best_skill`, else that of the first member that has one.
---@return acies.Command?
function Formation:member_skill() end

--- The members that an enemy engages.
---@return acies.Unit[]
function Formation:engaged() end

--- The average of its members' values of a meter.
---@param id string
---@return number
function Formation:meter(id) end

--- The same for each meter that is above 0, by its full id.
---@return table<string, number>
function Formation:meters() end

--- As `battle:contacts`, for its members alone.
---@param arcs? acies.Arc[] Only contacts whose `arc` is one of these. Default all.
---@return acies.Grips[]
function Formation:contacts(arcs) end

--- The mean of a stat over its members.
---@param name string
---@return number
function Formation:stat(name) end

--- What a gauge shows for it, if anything.
---@param id string
---@return number? share
---@return string? label
function Formation:gauge(id) end

--- The seen enemy that is nearest to any member. Those who flee are a last resort.
---@param within_grasp? boolean If true, melee troops ignore enemies that they have no path to.
---@param without? string Enemies with this status are ignored.
---@param within? integer The farthest that it looks, which is much quicker in a large battle. Default any distance.
---@return acies.Unit? enemy
---@return integer? distance
function Formation:nearest_enemy(within_grasp, without, within) end

--- An effect: gives it a standing Move, Attack or skill, which may be its members'. Nil or `{ hold = true }` ends one.
---@param command acies.Command?
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:order(command) end

--- An effect: keeps a skill of its own or of its members from the stance, so that only an order uses it. False gives it back.
---@param skill string
---@param is_reserved? boolean
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:reserve(skill, is_reserved) end

--- An effect: takes a unit in, and seats everyone anew. It may bump a member, or turn into its `next`.
---@param unit acies.Unit
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:join(unit) end

--- An effect: lets a member go loose.
---@param unit acies.Unit
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:leave(unit) end

--- An effect: changes its type. Those who find no slot go loose.
---@param type string
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:become(type) end

--- An effect: changes some of its parameters, and seats everyone anew. Those who find no slot go loose.
---@param params table<string, acies.Value>
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:set_params(params) end

--- An effect: lets all its members go loose.
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:disband() end

--- An effect: moves its anchor, and so its slots, but none of its members.
---@param place acies.Place
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:set_anchor(place) end

--- An effect: seats everyone anew, and moves nobody. Those who find no slot go loose.
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:reseat() end

--- An effect: two members change slots, tiles and facings, whatever their engagement, if the slots accept them.
---@param one acies.Unit
---@param other acies.Unit
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Formation:swap(one, other) end

--- A slot on the board.
---@class acies.Slot
---@field index integer Its place in the fill order.
---@field right integer Tiles to the right of the anchor.
---@field back integer Tiles behind the anchor.
---@field x integer Its column.
---@field y integer Its row.
---@field facing acies.Facing Its facing, the formation's front being `"N"`.
---@field accepts acies.Category[] Who may take it.
---@field tags string[] The tags that its definition gave it.
---@field unit? acies.Unit Who has it. Only `formation:slots()` gives this.

-- # Planning
-- These functions are mainly for [commanders](../commanders.md), but any callback that has a battle may use the queries.

--- Calls `body` on a copy of the battle as a side knows it, and returns its first result. Inside, every handle means the
--- copy's, and effects, `play` and `run` work. The copy has no unseen enemies, no enemy orders and no commanders, and
--- its own dice. Making it, and each turn that it runs, takes one from `foresight` for each of its units. When that runs out, both are refused.
---@param side string
---@param body fun(battle: acies.Battle): any
---@param seed? integer Of the copy's dice. Default 0.
---@return any result
---@return acies.Refusal? code
---@return string? message
function Battle:fork(side, body, seed) end

--- Lists every type of formation that these units could form, with its size and their stats in it.
---@param units acies.Unit[]
---@return acies.Prospect[]
function Battle:forms(units) end

--- Says why, in up to 200 characters, for the window to show. It stands until it is replaced, and nil takes it away.
--- It works in commanders and stances, and wherever effects do.
---@param subject string|acies.Actor A side's name, for its plan.
---@param reason? string
---@return true ok
function Battle:explain(subject, reason) end

--- What was last explained.
---@param subject string|acies.Actor
---@return string? reason A side's plan, or what a stance said.
---@return string? role What a commander said of a unit or formation.
function Battle:reason(subject) end

--- The id of a side's commander.
---@param side string
---@return string?
function Battle:commander(side) end

--- An effect: gives a side a commander, or with nil takes its own away. Its orders stand.
---@param side string
---@param commander? string
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:set_commander(side, commander) end

--- A type of formation, as some units would stand in it.
---@class acies.Prospect
---@field type string Its id.
---@field seated integer How many would have a slot.
---@field width integer Tiles from flank to flank.
---@field depth integer Tiles from front to back.
---@field files integer How many of those across have anyone in them.
---@field support number Its support against a blow in front.
---@field can_attack boolean Whether members may attack.
---@field traits string[] Its traits.
---@field stats table<string, number> Every stat, as a mean of those seated. A mod's own go by their full ids.

-- # Events
-- An event handler runs after something has happened. [Scripting](../scripting.md) has an example. Handlers run in the order that they were loaded.
-- During a move they run between its steps. Otherwise they run once the command, skill or handler that caused the event has finished,
-- so a unit that the event names may be dead by then.

--- What a handler can be called on.
---@alias acies.EventName
---| "battle_started" # Everyone is placed, and the first turn is to come. Fields: none.
---| "battle_ended" # It is won or drawn. Fields: `winner`, `reason`.
---| "turn_started" # Initiative has been rolled. Fields: `turn`.
---| "turn_ended" # Units have regenerated and statuses have run down. Fields: `turn`.
---| "phase_started" # The phase has changed, or a turn has begun. Fields: `phase`.
---| "unit_spawned" # A unit has been put on the board. Fields: `unit`.
---| "unit_stepped" # A unit has walked one step, or an effect has moved it, perhaps farther. `battle:halt` ends the move. Fields: `unit`, `from`, `to`, `pushed`.
---| "move_ended" # A unit or formation has had its move, even if it stayed put. Fields: `actor`.
---| "unit_attacked" # An attack, hit or miss. Fields: `attacker`, `target`, `arc`, `chance`, `hit`, `damage`, `weapon`, `weapon_kind`.
---| "unit_damaged" # A unit has lost health. Fields: `unit`, `amount`, `source`, `arc`, `weapon`, `weapon_kind`.
---| "unit_healed" # A unit has gained health, by `regen` too. Fields: `unit`, `amount`.
---| "unit_died" # A unit has been killed. Fields: `unit`, `killer`, `formation`.
---| "skill_used" # A skill has been used. Fields: `unit`, `skill`, `target`, `formation`.
---| "status_added" # A status has been put on, or renewed. Fields: `unit`, `status`.
---| "status_removed" # A status has run out or been taken off. Fields: `unit`, `status`.
---| "formation_formed" # A formation has been made. Fields: `formation`.
---| "formation_changed" # Its type or form has changed. Fields: `formation`, `old_type`, `old_form`.
---| "formation_disbanded" # A formation is no more. Fields: `formation`.
---| "unit_joined" # A unit has become a member. Fields: `unit`, `formation`.
---| "unit_left" # A unit has stopped being a member, by death too. Fields: `unit`, `formation`.
---| "terrain_changed" # `battle:set_terrain` has changed a tile. Fields: `tile`, `terrain`, `old_terrain`.
---| "ground_given" # A member has withdrawn from an enemy who engaged it. Fields: `unit`, `enemy`.

--- The event of `battle_ended`.
---@class acies.EndingEvent
---@field winner? string The name of the side that won. Nil in a draw.
---@field reason string Why it ended, as a sentence.

--- The event of `ground_given`.
---@class acies.GroundEvent
---@field unit acies.Unit Who withdrew.
---@field enemy acies.Unit Who was engaging it.

--- The event of `turn_started` and `turn_ended`.
---@class acies.TurnEvent
---@field turn integer The turn.

--- The event of `phase_started`.
---@class acies.PhaseEvent
---@field phase acies.Phase The phase that begins.

--- The event of `unit_spawned`.
---@class acies.SpawnEvent
---@field unit acies.Unit The newcomer.

--- The event of `unit_stepped`.
---@class acies.StepEvent
---@field unit acies.Unit Who stepped.
---@field from acies.Tile The tile that it left.
---@field to acies.Tile The tile that it entered.
---@field pushed boolean True if an effect moved it, and false if it walked.

--- The event of `move_ended`.
---@class acies.MoveEvent
---@field actor acies.Actor Who has moved.

--- The event of `unit_attacked`.
---@class acies.AttackEvent
---@field attacker acies.Unit Who struck.
---@field target acies.Unit Who was struck at.
---@field arc acies.Arc The target's arc in which the attacker stood.
---@field chance number The chance that it had.
---@field hit boolean Whether it hit.
---@field damage number The damage to the target. 0 on a miss.
---@field weapon string The name of the weapon.
---@field weapon_kind acies.Weapon Its kind.

--- The event of `unit_damaged`.
---@class acies.DamageEvent
---@field unit acies.Unit Who was hurt.
---@field amount number The health that it lost.
---@field source? acies.Unit Who did it.
---@field arc? acies.Arc Where an attack came from. Nil for `battle:damage`.
---@field weapon? string The name of the weapon, if it was an attack.
---@field weapon_kind? acies.Weapon Its kind.

--- The event of `unit_healed`.
---@class acies.HealEvent
---@field unit acies.Unit Who was healed.
---@field amount number The health that it gained.

--- The event of `unit_died`.
---@class acies.DeathEvent
---@field unit acies.Unit Who died.
---@field killer? acies.Unit Who did it.
---@field formation? acies.Formation The formation that it was in.

--- The event of `skill_used`.
---@class acies.SkillEvent
---@field unit acies.Unit Who used it. For a formation's own skill, this is its leader.
---@field formation? acies.Formation The formation whose own skill it is.
---@field skill string The skill's id.
---@field target? acies.Unit|acies.Tile What it was aimed at.

--- The event of `status_added` and `status_removed`.
---@class acies.StatusEvent
---@field unit acies.Unit Whose status it is.
---@field status string The status's id.

--- The event of `formation_formed` and `formation_disbanded`.
---@class acies.FormationEvent
---@field formation acies.Formation The formation.

--- The event of `formation_changed`.
---@class acies.ChangeEvent
---@field formation acies.Formation The formation, as it is now.
---@field old_type string The id of the type that it had.
---@field old_form string The id of the form that it had.

--- The event of `unit_joined` and `unit_left`.
---@class acies.MemberEvent
---@field unit acies.Unit The unit.
---@field formation acies.Formation The formation.

--- The event of `terrain_changed`.
---@class acies.TerrainEvent
---@field tile acies.Tile The tile.
---@field terrain string The id of what it is now.
---@field old_terrain string The id of what it was.

-- # Hooks
-- A hook is given the battle, a context and a value, and returns a new value or nil. [Scripting](../scripting.md) has an example.
-- One that you add with `acies.hook` applies to everybody. One in the `hooks` of a unit type, formation or status applies only when the unit
-- named below as the bearer has that type, formation or status. Hooks run in the order that they were loaded, and each gets the last one's result.
-- Previews call them too, so they may not change the battle.

--- A rule that can be changed.
---@alias acies.HookName
---| "chance" # Bearer: the attacker. Context: a `Blow`. Value: the chance to hit, 0 to 1.
---| "damage_dealt" # Bearer: the attacker. Context: a `Blow`. Value: the damage of a hit, after armour and counters.
---| "damage_taken" # Bearer: the target. Context: a `Blow`. Value: the damage of a hit, after `damage_dealt`.
---| "engages" # Bearer: the unit. Context: `unit`, `tile`. Value: how it engages that tile. A melee unit can strike any tile that it engages.
---| "engaged_by" # Bearer: the unit that would move. Context: `unit`, `enemy`. Value: how that enemy holds it where it stands. `"none"` frees the move from that enemy.
---| "stopped_by" # Bearer: the unit that would move. Context: `unit`, `enemy`. Value: whether that enemy's engagement tiles end its move.
---| "steps" # Bearer: the unit. Context: `unit`. Value: its steps this turn.
---| "step_cost" # Bearer: the unit that would move. Context: `unit`, `from`, `to`. Value: the steps to pay, rounded up to between 1 and 255, or false for no way. It is not asked about ground that the unit cannot enter.
---| "sees" # Bearer: the watcher. Context: `unit`, `from`, `tile`. Value: whether it sees that tile. It is asked only within the unit's sight, and starts false where the line is hidden.
---| "reaches" # Bearer: the attacker. Context: an `Aim`. Value: whether it may strike a target that its weapon reaches.
---| "overhead" # Bearer: the shooter. Context: a `Subject`. Value: the share of its accuracy that it keeps when a friend stands in the line of the shot, and no lower than it. It starts at 1.
---| "becomes" # Bearer: the formation's leader. Context: `formation`, `type`. Value: whether it may change to that type when told to.
---| "roll" # Bearer: the unit. Context: `unit`. Value: its initiative this turn.
---| "turn_order" # Bearer: none. Context: empty. Value: the turn's list of `{ actor, phase }`, in the order in which they act.
---| "victory" # Bearer: none. Context: empty. Value: the winning side's name, `"draw"`, or false to go on. It is asked after every command.

--- The hooks of a unit type, formation or status.
---@class acies.Hooks
---@field chance? fun(battle: acies.Battle, context: acies.Blow, value: number): number? The chance to hit, 0 to 1.
---@field damage_dealt? fun(battle: acies.Battle, context: acies.Blow, value: number): number? The damage of a hit, after armour and counters.
---@field damage_taken? fun(battle: acies.Battle, context: acies.Blow, value: number): number? The damage of a hit, after `damage_dealt`.
---@field engages? fun(battle: acies.Battle, context: acies.Zone, value: acies.Engagement): acies.Engagement? How it engages that tile.
---@field engaged_by? fun(battle: acies.Battle, context: acies.Contact, value: acies.Engagement): acies.Engagement? How that enemy holds it where it stands.
---@field stopped_by? fun(battle: acies.Battle, context: acies.Contact, value: boolean): boolean? Whether that enemy's engagement tiles end its move.
---@field steps? fun(battle: acies.Battle, context: acies.Subject, value: number): number? Its steps this turn.
---@field step_cost? fun(battle: acies.Battle, context: acies.Step, value: number|false): number|false|nil The steps to pay, or false for no way.
---@field sees? fun(battle: acies.Battle, context: acies.View, value: boolean): boolean? Whether it sees that tile.
---@field reaches? fun(battle: acies.Battle, context: acies.Aim, value: boolean): boolean? Whether it may strike that target.
---@field overhead? fun(battle: acies.Battle, context: acies.Subject, value: number): number? The share of its accuracy that it keeps over a friend's head.
---@field becomes? fun(battle: acies.Battle, context: acies.Change, value: boolean): boolean? Whether its formation may change type.
---@field roll? fun(battle: acies.Battle, context: acies.Subject, value: number): number? Its initiative this turn.

--- The context of a hook on an attack.
---@class acies.Blow
---@field attacker acies.Unit Who strikes.
---@field target acies.Unit Who is struck, or splashed.
---@field arc acies.Arc The target's arc in which the attacker stands, or would stand.
---@field from acies.Tile The tile that the blow comes from. In a preview, that of the move being weighed.
---@field steps integer The tiles that the attacker has walked this turn, or will have once it is there.
---@field weapon string The name of the weapon.
---@field weapon_kind acies.Weapon Its kind.
---@field rise integer How many levels `from` is above the target. Negative uphill.

--- The context of `step_cost`. For a formation's route, one member of each type and set of statuses is asked.
---@class acies.Step
---@field unit acies.Unit Who would move.
---@field from acies.Tile The tile that it would leave.
---@field to acies.Tile The next tile.

--- The context of `reaches`.
---@class acies.Aim
---@field attacker acies.Unit Who would strike.
---@field target acies.Unit Who would be struck.
---@field from acies.Tile Where the attacker stands, or would stand.
---@field weapon string The name of the weapon.
---@field weapon_kind acies.Weapon Its kind.

--- The context of `becomes`.
---@class acies.Change
---@field formation acies.Formation The formation.
---@field type string The id of the type that it would become.

--- The context of `sees`.
---@class acies.View
---@field unit acies.Unit Who watches.
---@field from acies.Tile Where it stands, or would stand.
---@field tile acies.Tile What it looks at.

--- The context of a hook on a move.
---@class acies.Contact
---@field unit acies.Unit Who would move.
---@field enemy acies.Unit The enemy that might hinder it.

--- The context of `engages`.
---@class acies.Zone
---@field unit acies.Unit Who engages.
---@field tile acies.Tile One of the eight tiles next to it.

--- The context of a hook on one unit.
---@class acies.Subject
---@field unit acies.Unit The bearer.

--- A place in the order of a turn. A member's move stands for its formation's, and a formation's attack for
--- those of its members. Nobody acts twice in a phase, and whoever is left out does not act.
---@class acies.Entry
---@field actor acies.Actor Who acts.
---@field phase acies.Phase What it may do.

-- # Tests
-- Each file under `tests/` runs in a fresh Lua state with its mod switched on, and may register content of its own.
-- `play`, `skip_to` and `run` work in the console too.

--- What a test is given.
---@class acies.Test
local Test = {}

--- Starts a battle.
---@param scenario string|acies.Scenario A table, or the name of a scenario: the mod's own, else any other.
---@param seed? integer Takes the place of the scenario's.
---@return acies.Battle
function Test:battle(scenario, seed) end

--- Fails unless two values are equal. Tables are compared deeply.
---@param actual any
---@param expected any
---@param note? string
function Test:equal(actual, expected, note) end

--- Fails unless two numbers are within 1e-6.
---@param actual number
---@param expected number
---@param note? string
function Test:near(actual, expected, note) end

--- The active unit or formation does this. A formation's Move or Attack becomes its standing order.
---@param command acies.Command?
---@return true? ok
---@return acies.Refusal? code
---@return string? message
function Battle:play(command) end

--- Makes everybody pass until this actor is active in this phase. You can name a member in place of its formation, or a formation in place of its members.
---@param actor acies.Actor
---@param phase acies.Phase
---@return true ok
function Battle:skip_to(actor, phase) end

--- Orders and stances play until so many turns have ended, or the battle has.
---@param turns? integer Default 1.
---@return true ok
function Battle:run(turns) end

--- Stops the window at this line, with its callers and their locals. It works in any callback, and does nothing in a
--- fork or outside the window.
---@param note? string
function Battle:pause(note) end

--- Takes back the last `play` or effect, dice included. It works only in a test's own code.
---@return true ok
function Battle:undo() end

--- A scenario as a table, for a test or from a `build`. It needs one of `size` and `terrain`.
---@class acies.Scenario
---@field version? integer The format's version, which is 1.
---@field name? string Its title.
---@field description? string What it is about.
---@field seed? integer The seed of its dice.
---@field dice? boolean If false, rolls are 0 and attacks deal their expected damage. Default true.
---@field turn_limit? integer The turn after which it is a draw. Default 200.
---@field mods? string[] Mods that must be loaded.
---@field objective? string What the player is to do.
---@field group? string The tab of the start screen that lists it: `"Learn"`, `"Battles"`, `"History"` or a name of your own.
---@field order? integer Its place in that group. Those with none come last.
---@field next? string The scenario that the window offers once this one is won.
---@field script? string A registered scenario, whose `on` and `hooks` act in this one.
---@field settings? table<string, acies.Value> Mods' settings, by id.
---@field legend? table<string, string> Terrains by symbol, in place of what the symbols would otherwise mean.
---@field elevation? string[] A string for each row, with a digit for each tile. Default all 0.
---@field size? integer[]|acies.Tile The width and height of an open field.
---@field terrain? string[] The map, a string of terrain symbols for each row.
---@field sides acies.ScenarioSide[] The sides, which are placed in order.

--- A side of a scenario.
---@class acies.ScenarioSide
---@field name? string Its name. Default `"Side 1"`, `"Side 2"` and so on.
---@field faction? string Decides which formations it may use. Default all of them.
---@field team? string Sides of one team are allies: they share sight, neither engage nor strike each other, and win together.
---@field player? "Human"|"Ai" Who plays it in the window. Default `"Ai"`.
---@field commander? string Plans for it. Default none.
---@field units? acies.ScenarioUnit[] Its loose units.
---@field formations? acies.ScenarioFormation[] Its formations, which are placed after the loose units.

--- A loose unit of a scenario.
---@class acies.ScenarioUnit
---@field type string Its type.
---@field at integer[]|acies.Tile Its tile.
---@field name? string A name for `battle:unit`.
---@field facing? acies.Facing Default `"N"`.
---@field stance? string Default its type's.

--- A formation of a scenario. Its members start in their slots.
---@class acies.ScenarioFormation
---@field type? string Default its units' `default_formation`.
---@field at integer[]|acies.Tile Its anchor.
---@field units table<string, integer> How many of each unit type.
---@field name? string A name for `battle:formation`.
---@field facing? acies.Facing Default `"N"`.
---@field stance? string Default its type's, or else its leader's.
---@field loose? boolean Stands the units in the slots, but leaves them loose. Default false.
---@field params? table<string, acies.Value> Default its type's.
