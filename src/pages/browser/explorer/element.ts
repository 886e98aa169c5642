import { correctedScorers } from "../../../../data/model/corrected.js";
import { explorerLink, type Selection, selectionIn } from "../../links.js";
import { type Child, fill, fragmentOf, linkTo, note, problem } from "../dom.js";
import { LinkedElement } from "../linked-element.js";
import { loadChoices, unknownIn } from "./choices.js";
import { type Controls, controlsFor } from "./controls.js";
import { explore, readAhead } from "./explore.js";
import { results } from "./results.js";

function remember(selection: Selection): void {
  history.replaceState(history.state, "", fragmentOf(explorerLink(selection)));
}

/** Filters and regroups every trial of the report. */
export class TrialExplorer extends LinkedElement<Selection> {
  protected readonly name = "The explorer";
  protected readonly initial = {};
  protected readonly stateIn = selectionIn;
  private form: Controls | undefined;

  protected async render(linked: Selection): Promise<Child[]> {
    const isFirst = !this.form;
    if (isFirst) void readAhead(this.report, linked);
    const choices = await loadChoices(this.report);
    // A corrected score has no trials of its own, so a link to it shows its judge's.
    const corrections = correctedScorers(choices);
    const judge = corrections.find(({ name }) => name === linked.scorer)?.correction.judge;
    const selection = judge ? { ...linked, scorer: judge.name } : linked;
    if (!this.form) {
      this.form = controlsFor(choices, (changed) => {
        remember(changed);
        void this.show(changed);
      });
      fill(this.controls, this.form.form);
    }
    const unknown = unknownIn(selection, choices);
    this.form.set(unknown.length > 0 ? {} : selection);
    if (unknown.length > 0) {
      const text = `This report has no ${unknown.join(" and no ")}. The link may be to another version of it. `;
      return [problem(text, linkTo(explorerLink(), "Show all trials"))];
    }
    // Lets the browser draw the changed control before the work blocks it.
    if (!isFirst) await new Promise((resolve) => setTimeout(resolve, 20));
    const found = await explore(this.report, choices, selection);
    const corrected = corrections.find(({ correction }) => correction.judge === found.scorer);
    return [
      corrected &&
        note(
          `These are the scores of ${found.scorer.name} as they were given, so their means are not those of ${corrected.name}.`,
        ),
      ...results(found, selection, choices, (page) => remember({ ...selection, page })),
    ];
  }
}
