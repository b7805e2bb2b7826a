"""The rows of the matrix. At its usual size each takes well over the time to start the program."""
import math
from collections.abc import Callable
from dataclasses import replace

from benchmarks import automata, models
from benchmarks.matrix import inputs
from benchmarks.matrix.feature import Call, Feature, Way
from benchmarks.net import Net
from benchmarks.philosophers import philosophers

Caller = Callable[[int], Call]


def paths(count: int) -> str:
    return f"--width 0 --max-run {count}"


def factory(transitions: int, general: bool = True) -> Net:
    return models.random_net(1000 + transitions, transitions, general)


def watching(net: Net, arguments: str, horizon: float = 20, flow: str = "lock0") -> Call:
    return Call({"n.gspn": net.gspn(), "a.lha": automata.accumulate(flow, horizon)},
                f"n.gspn a.lha {arguments}")


def on_net(net: Net, arguments: str) -> Call:
    return Call({"n.gspn": net.gspn()}, f"n.gspn {arguments}")


def asking(name: str, model: str, prop: str, arguments: str = "") -> Call:
    return Call({name: model, "p.props": prop}, f"{name} p.props {arguments}")


def on_field(kind: str, prop: str, arguments: str = "") -> Caller:
    return lambda states: asking("m.prism", inputs.field(states, kind), prop, arguments)


def converted(extension: str) -> Caller:
    def call(transitions: int) -> Call:
        return replace(watching(factory(transitions), "", 0.01),
                       arguments=f"x.{extension} a.lha {paths(1)}",
                       preparation=f"export n.gspn --output x.{extension}")
    return call


def subcommand(name: str, make: Caller) -> Caller:
    def call(size: int) -> Call:
        made = make(size)
        return replace(made, arguments=f"{name} {made.arguments}")
    return call


def exported(extension: str) -> Caller:
    return subcommand("export", lambda n: on_net(
        models.ring(n) if extension == "prism" else factory(n), f"--output x.{extension}"))


def many_results(arguments: str) -> Caller:
    return lambda results: on_net(models.ring(results // 2), f"--loop 1 {paths(20)} {arguments}")


def small_factory(arguments: str) -> Caller:
    return lambda count: watching(factory(30), f"{paths(count)} {arguments}")


def many_formulas(count: int) -> Call:
    call = watching(factory(30), paths(1000))
    more = "".join(f"E[max(x) * {i} + last(lock0)] / E[last(t) + {i}];\n" for i in range(count))
    return replace(call, files=call.files | {"a.lha": more + call.files["a.lha"]})


def many_properties(arguments: str) -> Caller:
    return lambda count: asking("m.prism", inputs.field(400, "ctmc"), "".join(
        f"P=? [ F<={1 + i / count} x={1 + i % 3} ];\n" for i in range(count)), arguments)


def explicit_chain(states: int) -> Call:
    return replace(on_field("dtmc", 'P=? [ F<=5 "goal" ]')(states), arguments="x.tra p.props",
                   preparation="m.prism p.props --output x.tra --output x.lab --output x.sta")


def explained(arguments: str) -> Caller:
    return subcommand("counterexample", lambda stages: asking(
        "m.prism", inputs.retries(stages), 'P<=0.1 [ F "failed" ]', arguments))


def stepping(commands: str) -> Caller:
    return lambda steps: Call({"n.gspn": factory(30).gspn()}, "explore n.gspn",
                              typed=commands.format(steps))


def narrowing(effort: int, usual: float) -> str:
    """The work of an estimate goes with the inverse square of its width."""
    return f"--relative --width {usual / math.sqrt(effort / 100)}"


def rare(effort: int) -> Call:
    return on_net(models.kanban(9), "--prop 'P=? [ F<=10 faulty0=9 ]' --rare "
                  + narrowing(effort, 0.08))


def steady(effort: int) -> Call:
    return on_net(models.manufacturing(3), "--steady --trace-pt stock " + narrowing(effort, 0.01))


def simulated_sweep(points: int) -> Call:
    return asking("m.prism", inputs.field(400, "ctmc"), 'P=? [ F<=T "goal" ]',
                  f"--const T=1:{10 / points}:10.999 --simulate {paths(1000)}")


def through_library(make: Caller, arguments: str) -> Caller:
    """The arguments are those of benchmarks/matrix/ask.cpp, with {} for the size."""
    return lambda size: replace(make(size), arguments=arguments.format(size))


ONE_PATH = f"--simulate {paths(1)}"
RACE = 'P=? [ !"pit" U "goal" ]'

READING = [
    Feature(".gspn", 10_000, "transitions", lambda n: watching(factory(n), paths(1), 0.01)),
    Feature(".grml", 4000, "transitions", converted("grml")),
    Feature(".pnml", 4000, "transitions", converted("pnml")),
    Feature(".pnpro", 10_000, "transitions", lambda n: Call(
        {"n.pnpro": inputs.project(models.ring(n))}, f"n.pnpro --formula 'X q0=1' {paths(1)}")),
    Feature("colours", 10_000, "bindings", lambda n: Call(
        {"n.grml": philosophers(n // 4)}, f"n.grml --loop 0.01 {paths(1)}")),
    Feature("PRISM commands", 2000, "commands", lambda n: asking(
        "m.prism", inputs.program(n), "R=? [ C<=5 ]", ONE_PATH)),
    Feature("PRISM modules", 1000, "modules", lambda n: asking(
        "m.prism", inputs.conveyor(n), "R=? [ C<=0.1 ]", ONE_PATH)),
    Feature(".puml edges", 1000, "edges", lambda n: asking(
        "m.puml", inputs.board(n), 'P=? [ F<=5 "n3" ]', ONE_PATH)),
    Feature(".puml choices", 300, "nodes", lambda n: asking(
        "m.puml", inputs.board(n, may_wait=True), 'P=? [ F<=5 "n3" ]',
        f"--resolve uniform {ONE_PATH}")),
    Feature(".puml regions", 500, "regions", lambda n: asking(
        "m.puml", inputs.lamps(n), 'P=? [ F<=5 "on1" ]', ONE_PATH)),
    Feature(".tra", 30_000, "states", explicit_chain),
    Feature(".lha", 2000, "locations", lambda n: Call(
        {"n.gspn": models.kanban(2).gspn(),
         "a.lha": automata.count_round("leave", "work1", n, 3, 5)}, f"n.gspn a.lha {paths(1)}")),
    Feature(".lha, none alike", 100, "locations", lambda n: Call(
        {"n.gspn": models.kanban(2).gspn(), "a.lha": inputs.timetable(n)},
        f"n.gspn a.lha {paths(1)}")),
    Feature("GrML automaton", 2000, "locations", lambda n: Call(
        {"n.gspn": models.kanban(2).gspn(), "a.grml": inputs.grml_counter(n)},
        f"n.gspn a.grml {paths(1)}")),
]

SIMULATION = [
    Feature("direct", 50_000, "paths", lambda n: watching(factory(30, False), paths(n))),
    Feature("race", 50_000, "paths", small_factory("")),
    Feature("heap", 3000, "transitions", lambda n: watching(factory(n), paths(20))),
    Feature("long paths", 20_000, "time units", lambda n: watching(factory(30), paths(64), n)),
    Feature("DTMC", 1000, "commands", lambda n: asking(
        "m.prism", inputs.program(n), f"R=? [ C<={n} ]", f"--simulate {paths(100)}")),
    Feature("CTMC", 500, "modules", lambda n: asking(
        "m.prism", inputs.conveyor(n), "R=? [ C<=10 ]", f"--simulate {paths(100)}")),
    Feature("MDP, resolved", 200_000, "paths", lambda n: asking(
        "m.prism", inputs.field(400, "mdp"), RACE, f"--simulate --resolve uniform {paths(n)}")),
    Feature("statechart", 1000, "edges", lambda n: asking(
        "m.puml", inputs.board(n), f'P=? [ G<={n} !"n{n - 1}" ]', f"--simulate {paths(300)}")),
    Feature("automaton", 1000, "locations", lambda n: Call(
        {"n.gspn": models.kanban(2).gspn(),
         "a.lha": automata.count_round("leave", "work1", n, 3, 5 * n)},
        f"n.gspn a.lha {paths(500)}")),
    Feature("HASL formulas", 100, "formulas", many_formulas),
    Feature("CSL properties", 20, "properties", many_properties(f"--simulate {paths(1000)}")),
    Feature("PDF", 5000, "bins", lambda n: watching(
        factory(30), f"{paths(10_000)} --hasl 'PDF(last(x), {40 / n}, 0, 40)'")),
    Feature("QUANTILE", 500_000, "paths", lambda n: watching(
        factory(30), f"{paths(n)} --hasl 'QUANTILE(last(x), 0.9)'", 1)),
    Feature("--loop", 5000, "transitions", lambda n: on_net(factory(n), f"--loop 10 {paths(20)}")),
    Feature("--sampling", 200, "windows", lambda n: on_net(
        factory(30), f"--sampling {n} 1 {paths(200)}")),
    Feature("--rare", 100, "% of the work", rare),
    Feature("--steady", 100, "% of the work", steady),
    Feature("simulated sweep", 5, "points", simulated_sweep),
]

EXACT = [
    Feature("reachability", 100_000, "states", on_field("dtmc", RACE)),
    Feature("small components", 50_000, "components", lambda n: asking(
        "m.prism", inputs.retries(n), 'P=? [ F "failed" ]')),
    Feature("rewards", 50_000, "states", on_field("dtmc", 'R=? [ F "goal" ]')),
    Feature("steady state", 50_000, "states", on_field("ctmc", 'S=? [ "goal" ]')),
    Feature("transient", 100_000, "states", on_field("ctmc", "R=? [ C<=50 ]")),
    Feature("time bound", 5, "time units", lambda n: asking(
        "m.prism", inputs.conveyor(12), f"R=? [ I={n} ]")),
    Feature("nested formulas", 50_000, "states", on_field(
        "dtmc", 'P=? [ !"pit" U P>0.3 [ F<=5 "goal" ] ]')),
    Feature("MDP", 50_000, "states", on_field("mdp", RACE.replace("P=", "Pmax="))),
    Feature("MDP rewards", 20_000, "states", on_field("mdp", 'Rmin=? [ F "goal" ]')),
    Feature("many commands", 1000, "commands", lambda n: asking(
        "m.prism", inputs.program(n), "R=? [ C<=20 ]")),
    Feature("many places", 300, "places", lambda n: on_net(
        replace(models.ring(n), marking={f"q{i}": int(i == 0) for i in range(n)}),
        "--prop 'S=? [ q0=1 ]'")),
    Feature("exact statechart", 200, "edges", lambda n: asking(
        "m.puml", inputs.board(n), 'Pmax=? [ !"n5" U "n3" ]')),
    Feature("exact automaton", 30_000, "states", lambda n: Call(
        {"m.prism": inputs.field(n, "ctmc"), "a.lha": automata.reach("x = 9 & y = 0", 200)},
        "m.prism a.lha --exact")),
    Feature("exact properties", 100, "properties", many_properties("")),
    Feature("exact sweep", 20, "points", lambda n: asking(
        "m.prism", inputs.field(10_000, "ctmc"), 'P=? [ F<=T "goal" ]',
        f"--const T=1:{10 / n}:10.999")),
    Feature("counterexample", 5000, "components", explained("--json")),
    Feature("its page", 5000, "components", explained("--output x.html --output x.dot")),
    Feature("its paths", 20_000, "paths", lambda n: explained(f"--paths --max-paths {n}")(50)),
]

OUTPUT = [
    Feature("text", 10_000, "results", many_results("")),
    Feature("--json", 10_000, "results", many_results("--json")),
    *(Feature(f"--output .{extension}", 10_000, "results", many_results(f"--output x.{extension}"))
      for extension in ("csv", "res", "html")),
    Feature("report of a sweep", 5, "points", lambda n: replace(
        simulated_sweep(n), arguments=simulated_sweep(n).arguments + " --output x.html")),
    Feature("--output-trace", 100, "paths", small_factory("--output-trace x.dat 0")),
    Feature("--output-raw", 200_000, "paths", lambda n: watching(
        factory(30), f"{paths(n)} --output-raw x.dat --output-data y.dat", 1)),
    Feature("--output-graph", 200, "windows", lambda n: on_net(
        factory(30), f"--sampling {n} 1 {paths(200)} --output-graph x.dat")),
    Feature("--export-distribution", 50_000, "states", on_field(
        "ctmc", 'P=? [ X "goal" ]', "--export-distribution 5 x.csv")),
    Feature("--export-scheduler", 30_000, "states", on_field(
        "mdp", RACE.replace("P=", "Pmax="), "--export-scheduler x.csv")),
    *(Feature(f"export .{extension}", 5000, "transitions", exported(extension))
      for extension in ("gspn", "grml", "pnml", "dot", "prism")),
    Feature("export .tra", 50_000, "states", lambda n: Call(
        {"m.prism": inputs.field(n, "ctmc")}, "export m.prism --output x.tra")),
    Feature("export a statechart", 500, "edges", lambda n: Call(
        {"m.puml": inputs.board(n)}, "export m.puml --output x.prism")),
    Feature("check a net", 5000, "transitions", subcommand(
        "check", lambda n: watching(factory(n), ""))),
    Feature("check modules", 1000, "modules", lambda n: Call(
        {"m.prism": inputs.conveyor(n)}, "check m.prism")),
    Feature("explore a long path", 50_000, "steps", stepping("step {}\nback\nsave x.csv\n")),
    Feature("explore a large net", 3000, "transitions", lambda n: Call(
        {"n.gspn": factory(n).gspn()}, "explore n.gspn", typed="step 20\nback\nshow all\n")),
]

LIBRARY = [replace(feature, way=Way.LIBRARY) for feature in (
    Feature("library: race", 50_000, "paths", through_library(
        small_factory(""), "n.gspn a.lha {} 1")),
    Feature("library: .gspn", 10_000, "transitions", through_library(
        lambda n: watching(factory(n), "", 0.01), "n.gspn a.lha 1 1")),
    Feature("library: reachability", 100_000, "states", through_library(
        on_field("dtmc", RACE), "m.prism p.props 1 1")),
    Feature("library: questions", 5, "questions", through_library(
        lambda _: watching(factory(30), ""), "n.gspn a.lha 1000 {}")),
)]

RANKS = [replace(feature, name=f"MPI: {feature.name}", way=Way.MPI) for feature in SIMULATION
         if feature.name in ("race", "QUANTILE", "--loop", "--rare", "--steady", "simulated sweep")]

GROUPS = dict(reading=READING, simulation=SIMULATION, exact=EXACT, output=OUTPUT, library=LIBRARY,
              ranks=RANKS)
