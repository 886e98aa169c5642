import { InputError } from "../../../data/model/error.js";
import type { Analysis } from "../../analysis/analysis.js";
import { ChartRenderer } from "../../figures/draw/renderer.js";
import { type Composition, compose } from "../../pages/compose.js";
import type { Notebook, Page, Part } from "../../pages/document.js";
import { pathOf } from "../../pages/notebook/path.js";
import { type RenderContext, type Rendered, renderParts } from "../../pages/parts/render.js";
import { currentTools } from "../format/tools.js";
import { type PageFault, pageError } from "../framework/page-faults.js";
import type { FrameworkPreview } from "../framework/preview.js";
import { waitingText } from "./notice.js";

export interface Composed extends Composition {
  parts: Rendered[];
  /** The first mistake of each page that has one. */
  errors: string[];
  /** The paths of the pages that do not show their file's present text. */
  outOfDate: string[];
}

/** A mistake that keeps one page from being shown. */
interface Failure {
  file: string;
  error: InputError;
}

/** Makes a study's document again after each edit. A mistake in one page leaves the others up to date. */
export class LiveDocument {
  readonly renderer = new ChartRenderer();
  private analysis: Analysis | undefined;
  /** The parts of the last update, by their JSON, until the analysis changes. */
  private rendered = new Map<string, Rendered>();
  /** Each page as it was last shown, by its file. */
  private lastShown = new Map<string, Notebook>();

  /** The last check of each page, by its file. */
  private readonly checks = new Map<string, { input: string; fault: PageFault | undefined }>();

  constructor(private readonly server: Pick<FrameworkPreview, "check">) {}

  /** Call it when the files that pages may use have changed. */
  forgetChecks(): void {
    this.checks.clear();
  }

  private async check(page: Page, notebook: Notebook, withSqlEngine: boolean): Promise<PageFault | undefined> {
    const input = JSON.stringify([page, notebook, withSqlEngine]);
    const last = this.checks.get(notebook.file);
    const fault = last?.input === input ? last.fault : await this.server.check(page, notebook, withSqlEngine);
    this.checks.set(notebook.file, { input, fault });
    return fault;
  }

  private async render(context: RenderContext, parts: Part[]): Promise<Rendered[]> {
    if (context.analysis !== this.analysis) this.rendered.clear();
    this.analysis = context.analysis;
    const keys = parts.map((part) => JSON.stringify(part));
    const changed = parts.filter((_, index) => !this.rendered.has(keys[index] ?? ""));
    // If one part fails, the others are kept for the next attempt.
    const keep = (fresh: Rendered): unknown => this.rendered.set(JSON.stringify(fresh.part), fresh);
    const outcomes = await Promise.allSettled((await renderParts(context, changed)).map((part) => part.then(keep)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    const wanted = new Set(keys);
    this.rendered = new Map([...this.rendered].filter(([key]) => wanted.has(key)));
    return keys.flatMap((key) => this.rendered.get(key) ?? []);
  }

  /** A file in `replaced` has an earlier text, whose mistakes are not reported, since their lines may have moved. */
  private async attempt(
    analysis: Analysis,
    notebooks: Notebook[],
    replaced: Map<string, string>,
  ): Promise<Omit<Composed, "outOfDate"> | Failure> {
    try {
      const { document, places } = await compose(analysis, notebooks, currentTools());
      const errors: string[] = [];
      for (const notebook of notebooks) {
        const page = document.pages.find(({ path }) => path === pathOf(notebook));
        const fault = page && (await this.check(page, notebook, document.catalog !== undefined));
        if (fault?.stopsPage) return { file: notebook.file, error: pageError(fault) };
        if (fault && !replaced.has(notebook.file)) errors.push(pageError(fault).message);
      }
      const parts = await this.render({ analysis, renderer: this.renderer, places }, document.parts);
      return { document, places, parts, errors };
    } catch (error) {
      if (error instanceof InputError && error.place) return { file: error.place.file, error };
      throw error;
    }
  }

  /**
   * A page that cannot be made stays as it was last shown. If that fails too, it says that it is waiting.
   * `unread` has the mistakes that were found while the pages were read, by the page's file.
   */
  async update(analysis: Analysis, written: Notebook[], unread: Map<string, InputError>): Promise<Composed> {
    const notebooks = new Map(written.map((notebook) => [notebook.file, notebook]));
    const failures = new Map<string, string>();
    const goBack = ({ file, error }: Failure): void => {
      const notebook = notebooks.get(file);
      if (!notebook || notebook.text === waitingText) throw error;
      const earlier = failures.has(file) ? undefined : this.lastShown.get(file);
      notebooks.set(file, earlier ?? { file, text: waitingText });
      if (!failures.has(file)) failures.set(file, error.message);
    };
    for (const [file, error] of unread) goBack({ file, error });
    for (;;) {
      const result = await this.attempt(analysis, [...notebooks.values()], failures);
      if ("document" in result) {
        this.lastShown = notebooks;
        // Two pages may import one module, or cite from one bibliography.
        const errors = [...new Set([...failures.values(), ...result.errors])];
        return { ...result, errors, outOfDate: written.filter(({ file }) => failures.has(file)).map(pathOf) };
      }
      goBack(result);
    }
  }

  close(): Promise<void> {
    return this.renderer.close();
  }
}
