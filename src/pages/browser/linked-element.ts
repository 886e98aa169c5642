import { type Child, fill, h, note } from "./dom.js";
import { failure, needsServerNotice } from "./files.js";
import { Report } from "./report.js";

/** A part of the page that loads nothing until the reader scrolls to it, or follows a link to it. */
export abstract class LinkedElement<State> extends HTMLElement {
  protected readonly report = new Report(this.getAttribute("base") ?? "", { isPreview: this.hasAttribute("preview") });
  protected readonly controls = h("div");
  private readonly content = h("div", { className: "tb-content" });
  private readonly visibility = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) void this.show(this.initial);
  });
  private connection = new AbortController();
  private requests = 0;

  /** What the reader calls this part. */
  protected abstract readonly name: string;
  protected abstract readonly initial: State;
  /** The state that a fragment asks for, if it is addressed to this part. */
  protected abstract stateIn(fragment: string): State | undefined;
  protected abstract render(state: State): Promise<Child[]>;
  /** Takes a reader who followed a link to a place inside what was just drawn. */
  protected arrive?(state: State): Promise<void>;

  connectedCallback(): void {
    const notice = needsServerNotice(this.name);
    if (notice) {
      fill(this, notice);
      if (this.stateIn(location.hash)) this.scrollIntoView();
      return;
    }
    this.tabIndex = -1;
    fill(this.content, note("Loading…"));
    fill(this, this.controls, this.content);
    this.connection = new AbortController();
    const { signal } = this.connection;
    addEventListener("hashchange", () => this.follow(), { signal });
    // A link to the address that is already open changes no fragment.
    const isToHere = ({ target }: Event): boolean => (target as Element).closest("a")?.href === location.href;
    addEventListener("click", (event) => isToHere(event) && this.follow(), { signal });
    this.visibility.observe(this);
    void this.follow();
  }

  disconnectedCallback(): void {
    this.connection.abort();
    this.visibility.disconnect();
  }

  protected async show(state: State): Promise<void> {
    this.visibility.disconnect();
    const request = ++this.requests;
    this.content.ariaBusy = "true";
    const children = await this.render(state).catch((error: unknown) => [failure(error)]);
    // A slow answer to an earlier request must not replace a later one.
    if (request !== this.requests) return;
    fill(this.content, ...children);
    this.content.ariaBusy = "false";
  }

  private async follow(): Promise<void> {
    const fragment = location.hash;
    const state = this.stateIn(fragment);
    if (!state) return;
    // The first requests go out before the page is laid out for scrolling.
    const shown = this.show(state);
    this.scrollIntoView();
    await shown;
    if (location.hash !== fragment) return;
    // Until it was filled, the page may have been too short to scroll this far.
    this.scrollIntoView();
    this.focus({ preventScroll: true });
    await this.arrive?.(state);
  }
}
