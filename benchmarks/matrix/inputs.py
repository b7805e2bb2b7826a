"""Models and properties of any size, in the languages that benchmarks/models.py does not cover."""
import math
import random
from xml.etree.ElementTree import Element, SubElement, tostring

from benchmarks.automata import automaton
from benchmarks.net import Net
from benchmarks.philosophers import attribute


def lines(*parts: str | list[str]) -> str:
    return "".join(f"{line}\n" for part in parts
                   for line in ([part] if isinstance(part, str) else part))


def program(commands: int, kind: str = "dtmc") -> str:
    """A program counter with a command for each of its values, which goes on or jumps."""
    dice = random.Random(commands)
    body = [f"[] s={i} -> 0.7 : (s'={(i + 1) % commands}) + 0.3 : (s'={dice.randrange(commands)})"
            f" & (odd'=!odd);" for i in range(commands)]
    return lines(kind, "module program", f"s : [0..{commands - 1}];", "odd : bool;", body,
                 "endmodule", 'rewards "odd" odd : 1; endrewards')


def conveyor(belts: int) -> str:
    """Renamed modules in a ring, each of which hands a part to the next."""
    copies = [f"module belt{i} = belt0 [x0=x{i}, in0=in{i}, in1=in{(i + 1) % belts}] endmodule"
              for i in range(1, belts)]
    return lines("ctmc", "module belt0", "x0 : [0..2] init 1;", "[in0] x0<2 -> (x0'=x0+1);",
                 "[in1] x0>0 -> 1.5 : (x0'=x0-1);", "endmodule", copies,
                 'rewards "first" true : x0; endrewards')


def field(states: int, kind: str) -> str:
    """A walk on a square, from which one step in fifty starts again at the corner."""
    def move(east: float) -> str:
        return (f"[] true -> {east} : (x'=min(x+1,M)) + {0.6 - east:.2f} : (y'=min(y+1,M))"
                " + 0.2 : (x'=max(x-1,0)) + 0.18 : (y'=max(y-1,0)) + 0.02 : (x'=0) & (y'=0);")
    moves = [move(0.35), move(0.25)] if kind == "mdp" else [move(0.35)]
    return lines(kind, f"const int M = {max(4, math.isqrt(states) - 1)};", "const double T = 20;",
                 "module field", "x : [0..M];", "y : [0..M];", moves, "endmodule",
                 'label "goal" = x=3 & y=2;', 'label "pit" = x=1 & y=3;',
                 'rewards "east" true : x; endrewards')


def retries(stages: int) -> str:
    """A row of small loops, each of which fails now and then."""
    return lines("dtmc", "module row", f"stage : [0..{stages}];", "try : [0..3];",
                 f"[] stage<{stages} & try=0 -> 0.5 : (try'=1) + 0.5 : (stage'=stage+1);",
                 f"[] try=1 -> 0.5 : (try'=2) + {1 / stages / 4!r} : (try'=3)"
                 f" + {0.5 - 1 / stages / 4!r} : (try'=0);",
                 "[] try=2 -> 0.5 : (try'=1) + 0.5 : (try'=0);", "endmodule",
                 'label "failed" = try=3;')


def chart(body: list[str]) -> str:
    return lines("@startuml", "legend", "tired : bool init true;", "endlegend", "state machine {",
                 body, "}", "@enduml")


def board(squares: int, may_wait: bool = False) -> str:
    """One region, in which each node draws between the next one and another."""
    dice = random.Random(squares)
    return chart(["[*] --> n0", *(
        f"state c{i} <<choice>>\nn{i} --> c{i}\nc{i} --> n{(i + 1) % squares} : 0.75\n"
        f"c{i} --> n{dice.randrange(squares)} : 0.25"
        + may_wait * f"\nn{i} --> n{i} : [tired]"
        for i in range(squares))])


def lamps(regions: int) -> str:
    """Parallel regions, each of which is lit for a while by the one before."""
    body = [f"[*] --> {'off' if i else 'on'}{i}\nstate c{i} <<choice>>\n"
            f"off{i} --> on{i} : e{i}\non{i} --> c{i}\nc{i} --> on{i} : 0.5\n"
            f"c{i} --> off{i} : 0.5 / send e{(i + 1) % regions}" for i in range(regions)]
    return chart(["[*] --> all", "state all {", "\n--\n".join(body), "}"])


def project(net: Net) -> str:
    """A GreatSPN project, for a net of exponential transitions."""
    root = Element("project", name="matrix", version="121")
    page = SubElement(root, "gspn", name="net")
    nodes, edges = SubElement(page, "nodes"), SubElement(page, "edges")
    for place, tokens in net.marking.items():
        SubElement(nodes, "place", name=place, marking=str(tokens))
    for event in net.transitions:
        SubElement(nodes, "transition", name=event.name, type="EXP", nservers="1",
                   delay=str(event.parameters[0]))
        for place, weight in event.inputs.items():
            SubElement(edges, "arc", tail=place, head=event.name, kind="INPUT", mult=str(weight))
        for place, weight in event.outputs.items():
            SubElement(edges, "arc", tail=event.name, head=place, kind="OUTPUT", mult=str(weight))
    return tostring(root, encoding="unicode")


def timetable(locations: int) -> str:
    """An automaton whose locations each have their own rate and their own time to leave."""
    names = [*(f"l{i}" for i in range(locations)), "end"]
    flows = {name: f"TRUE, (t:1, x:{i + 1} * work1)" for i, name in enumerate(names[:-1])}
    edges = [edge for i, name in enumerate(names[:-1]) for edge in (
        f"({name}, {name}), ALL, #, #", f"({name}, {names[i + 1]}), #, t = {i + 1}, #")]
    return automaton(["t", "x"], ["AVG(Last(x))"], flows | dict(end="TRUE"), edges)


def grml_counter(locations: int) -> str:
    """An automaton in GrML that accepts after a number of firings."""
    root = Element("model")
    root.append(attribute("HASLFormula", attribute("PROB", " ")))
    for i in range(locations):
        node = SubElement(root, "node", id=str(i), nodeType="state")
        node.append(attribute("name", f"l{i}"))
        if i in (0, locations - 1):
            node.append(attribute("type", "Final" if i else "Initial"))
    for i in range(1, locations):
        arc = SubElement(root, "arc", id=str(locations + i), arcType="transition",
                         source=str(i - 1), target=str(i))
        arc.append(attribute("action", attribute("actionName", ".*")))
    return tostring(root, encoding="unicode")
