import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { InputError } from "../../../data/model/error.js";
import { pinOf } from "../../../data/model/pin.js";
import type { Quote } from "../../../data/model/published-transcripts.js";
import type { Study } from "../../../data/model/study.js";
import { loadStudy } from "../../../grading/load.js";
import type { Loaded } from "../../../loaders/load.js";
import { citationFile, citationFileName } from "../../pages/citation-file.js";
import { type Page, sourceOf } from "../../pages/document.js";
import { pathOf } from "../../pages/notebook/path.js";
import { quotesIn } from "../../pages/notebook/quotes.js";
import { type Analysed, analyse } from "../build/analyse.js";
import { fontsOf, readAuthored } from "../build/authored.js";
import { browserFiles } from "../build/browser-files.js";
import { notebookWarnings } from "../build/page-warnings.js";
import { transcriptWarnings } from "../build/transcripts/warnings.js";
import { prettyJson, writeFiles } from "../format/folder.js";
import { type Site, siteFile } from "../framework/config.js";
import type { FrameworkPreview } from "../framework/preview.js";
import { documentForPreview } from "../framework/preview-pages.js";
import { pageFiles, stageRoot } from "../framework/site.js";
import { LiveDocument } from "./live-document.js";
import { LiveFiles } from "./live-files.js";
import { loadWithTranscripts, stageLocalTables } from "./local-tables.js";
import { type Mistakes, missingPage, waitingPage, withNotice } from "./notice.js";

/** What the server shows, apart from the notice of mistakes. */
interface Shown {
  pages: Page[];
  files: Map<string, string | Uint8Array>;
}

/** What is kept until the study's data, its settings or the steps that it quotes change. */
interface Current extends Analysed {
  key: string;
  loaded: Loaded;
  quotes: Quote[];
  /** The message for a credential that would stop a build. */
  errors: string[];
}

const emptySite: Site = { title: "Preview", pages: [], sidebar: [], tables: {} };

/** A Framework root that is kept in step with a study. Between edits it keeps the analysis and the parts. */
export class LiveSite {
  private readonly document: LiveDocument;
  private readonly assets: LiveFiles;
  private readonly generated: LiveFiles;
  private current: Current | undefined;
  private shown: Shown = { pages: [waitingPage("index")], files: new Map([[siteFile, JSON.stringify(emptySite)]]) };
  /** The tables that the served pages were made from. */
  private servedKey = "";
  /** The files that the last load read its data from. */
  inputs: string[] = [];
  /** The BibTeX files that the pages were last read with. */
  bibliographies: string[] = [];

  /** The server's root is inside `folder`, which is emptied at the start. */
  constructor(
    private readonly folder: string,
    private readonly server: Pick<FrameworkPreview, "root" | "check" | "change">,
  ) {
    this.document = new LiveDocument(server);
    this.assets = new LiveFiles(server);
    this.generated = new LiveFiles(server);
  }

  async start(): Promise<void> {
    await rm(this.folder, { recursive: true, force: true });
    await stageRoot(this.server.root);
    writeFiles(this.server.root, await browserFiles({ withSqlEngine: true }));
  }

  private async analysed(study: Study, quotes: Quote[]): Promise<Current> {
    const loaded = await loadStudy(study, { transcripts: quotes.length > 0 });
    this.inputs = loaded.inputs.files.map(({ path }) => path);
    const local = await loadWithTranscripts(study, loaded);
    this.inputs = local.inputs.files.map(({ path }) => path);
    const key = pinOf([loaded.key, local.key, JSON.stringify(loaded.plan), quotes]);
    if (this.current?.key === key) return this.current;
    await stageLocalTables(this.server.root, local);
    const errors: string[] = [];
    const options = { quotes, onCredential: ({ message }: InputError) => errors.push(message) };
    const next = {
      ...(await analyse(study, loaded, join(this.folder, "tables", key), options)),
      key,
      loaded,
      quotes,
      errors,
    };
    this.current?.analysis.close();
    this.current = next;
    return next;
  }

  /** Writes every page with a notice of the mistakes. An author's own page for missing addresses comes last, and wins. */
  private async show(fallback: Page, mistakes: Mistakes, outOfDate: string[], hasNewTables = false): Promise<void> {
    const sources = [fallback, ...this.shown.pages].map((page): [string, string] => [
      `${page.path}.md`,
      sourceOf(withNotice(page, mistakes, outOfDate.includes(page.path))),
    ]);
    await this.generated.replace(new Map([...this.shown.files, ...sources]), hasNewTables);
  }

  /**
   * Gives the mistakes in single pages, and throws one that keeps every page from being made.
   * With `hasSameData`, the study's settings and data are taken to be those of the last update.
   */
  async update(study: Study, { hasSameData = false } = {}): Promise<Mistakes> {
    const unread = new Map<string, InputError>();
    const { notebooks, assets, bibliographies } = await readAuthored(study, {
      drafts: true,
      onMistake: (file, error) => unread.set(file, error),
    });
    this.bibliographies = bibliographies.map((file) => study.resolve(file));
    const quotes = quotesIn(notebooks);
    const isKept = hasSameData && isDeepStrictEqual(this.current?.quotes, quotes);
    const analysed = (isKept && this.current) || (await this.analysed(study, quotes));
    const { analysis, plan, tables, key, loaded } = analysed;
    if (await this.assets.replace(assets)) this.document.forgetChecks();
    this.document.renderer.studyFonts = fontsOf(study);
    const { document, places, parts, errors, outOfDate } = await this.document.update(analysis, notebooks, unread);
    const current = notebooks.filter((notebook) => !outOfDate.includes(pathOf(notebook)));
    const mistakes = {
      errors: [...analysed.errors, ...errors],
      warnings: [
        ...current.flatMap(notebookWarnings),
        ...(await transcriptWarnings(study, loaded, analysis, { document, places })),
      ],
    };
    const forPreview = documentForPreview(document, parts);
    const files = new Map([
      ...parts.flatMap((part) => [...part.files]),
      [citationFileName, citationFile(plan)],
      ["plan.json", prettyJson(plan)],
      ["document.json", prettyJson(document)],
      ...pageFiles(plan.title, forPreview, tables),
    ]);
    this.shown = { pages: forPreview.pages, files };
    await this.show(missingPage, mistakes, outOfDate, key !== this.servedKey);
    this.servedKey = key;
    for (const other of await readdir(join(this.folder, "tables")))
      if (other !== key) await rm(join(this.folder, "tables", other), { recursive: true, force: true });
    return mistakes;
  }

  /** Says on every page that it is out of date, and why. */
  showFault(message: string): Promise<void> {
    const everyPage = this.servedKey ? this.shown.pages.map(({ path }) => path) : [];
    return this.show(waitingPage(missingPage.path), { errors: [message], warnings: [] }, everyPage);
  }

  async close(): Promise<void> {
    this.current?.analysis.close();
    await this.document.close();
  }
}
