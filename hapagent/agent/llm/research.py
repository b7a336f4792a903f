"""From a research goal to a cited and solved design: section II of Xing et al. (arXiv:2604.09015)."""

from dataclasses import replace

from hapagent.agent.llm.chat import Chat
from hapagent.agent.llm.loop import Loop, Turn
from hapagent.agent.llm.origins import Basis
from hapagent.agent.llm.toolbox import Setting
from hapagent.agent.llm.writing import Written
from hapagent.errors import Refusal


def research(goal: str, chat: Chat, setting: Setting) -> Turn:
    """Code sets the stages and checks each. One that fails is left out, but for the design itself."""
    loop, whole = Loop(goal, chat, setting), Basis()

    def is_cited(written: Written) -> None:
        if len(written.basis.quotes) == len(loop.quotes):
            raise Refusal("Search the papers, and quote them.")

    def is_solved(written: Written) -> None:
        if not any(answer.study.queries for answer in loop.used(written)):
            raise Refusal("Call solve, and give its result.")

    def passes_the_audit(written: Written) -> None:
        audits = [answer for answer in loop.used(written) if not answer.study.queries]
        if not audits or any(check.status == "fail" for check in audits[-1].checks):
            raise Refusal("Call audit_cfd until the settings pass, and give that result, as in {r2}.")

    def is_the_design(written: Written) -> None:
        is_solved(written)
        loop.require_numbers_used(written)

    stages = {
        "Architecture and disciplines": (
            "From the papers, propose the system's architecture, the parts of its power consumption, and the "
            "disciplines that the study needs.",
            is_cited,
        ),
        "System models": ("Gather the system models that the papers use for each of those parts.", is_cited),
        "Problem": (
            "Formulate the problem: objective, variables and constraints. Solve it for a first design. "
            "{r1.equations} gives a result's equations.",
            is_solved,
        ),
        "CFD settings": (
            "Propose CFD settings for the hull at the design's airspeed, and have audit_cfd check them. Mesh "
            "settings may be your own. Give the audit's verdict by its result's name alone, as in {r2}.",
            passes_the_audit,
        ),
        "Design": (
            "Revise the design from those results, so that it meets the goal, and solve it again. Say in a "
            "sentence or two what it achieves. The last solve that you cite is saved as the design.",
            is_the_design,
        ),
    }
    sections, opening, written = (
        [],
        f"Research goal: {goal}\nIt is worked in stages; end each with answer.\n",
        None,
    )
    for title, (task, check) in stages.items():
        if check is is_cited and not loop.box.files:
            sections.append((title, "Left out: the library is empty. Add papers with 'hapagent ingest'."))
            continue
        written, opening = loop.run(f"{opening}Stage: {task}", f"working on: {title.lower()}", check), ""
        sections.append(
            (title, written.text if written else "Left out: the LLM gave nothing that checks out.")
        )
        if written and check is passes_the_audit:
            name = [
                n for n, a in loop.box.answers.items() if n in written.basis.results and not a.study.queries
            ][-1]
            settings = loop.box.answers[name].table
            plan = [f"{row.parameter.label} {row:value} ({row.note or row.origin})" for row in settings]
            sections[-1] = title, f"{written.text}\nSettings: {'; '.join(plan)}."
            whole.results.add(name)
    chat.failures += loop.box.waiting
    if written is None:
        raise Refusal("The LLM reached no design that checks out. Try a narrower goal, or a stronger model.")
    whole.add(written.basis)
    return loop.finish(replace(written, basis=whole), tuple(sections[:-1]))
