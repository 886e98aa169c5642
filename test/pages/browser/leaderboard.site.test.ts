import { expect, test } from "vitest";
import { seriousViolations, useBrowser } from "../../support/browser.js";
import { sharedReport } from "../../support/reports.js";

const { visit } = useBrowser();

const nameOf = (step) =>
  `a-made-up-lab/a-model-with-a-long-name-2031-01-01 + a-harness-with-retrieval-v0.59 (step ${step})`;
const steps = [1, 2, 3, 4, 5, 10, 11];

/** A later step passes more of the 12 tasks, and costs less. Step 1 ran only two. */
function longNamesReport() {
  const rows = steps.flatMap((step) =>
    Array.from(
      { length: step === 1 ? 2 : 12 },
      (_, task) => `t${task},${nameOf(step)},1,${Number(task <= step)},${20 - step * 1.5}`,
    ),
  );
  return sharedReport("long-names", {
    "study.yaml": "schema: 1\ntitle: Made-up long names\nsources: [{ path: runs.csv }]\n",
    "runs.csv": ["task,configuration,repeat,score,cost_usd", ...rows].join("\n"),
  });
}

/** How far a figure's contents reach beyond it, the size of its smallest text on the screen, and its texts. */
function measured(figure) {
  const shown = (selector) => [...figure.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const texts = shown("text, td, th");
  return {
    overflow: Math.max(...shown(".chart, .rows").map((each) => each.scrollWidth - each.clientWidth)),
    smallest: Math.min(
      ...texts.map((each) => Number.parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)),
    ),
    texts: texts.map((each) => each.textContent.replaceAll(" ", "")).join("|"),
  };
}

test.for([1280, 390])(
  "at %i px, the headline and the leaderboard fit, with whole names in 11 px or more",
  async (width) => {
    const report = await longNamesReport();
    for (const [path, id] of [
      ["index.html", "headline"],
      ["results.html", "estimates"],
    ]) {
      const { page, problems } = await visit(report, path, { viewport: { width, height: 900 } });
      const { overflow, smallest, texts } = await page.locator(`#figure-${id}`).evaluate(measured);
      expect(overflow, id).toBe(0);
      expect(smallest, id).toBeGreaterThanOrEqual(11);
      for (const step of steps) expect(texts).toContain(nameOf(step).replaceAll(" ", ""));
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      expect([...problems, ...(await seriousViolations(page, `#figure-${id}`))]).toEqual([]);
    }
  },
);

test("the leaderboard sorts by keyboard, by number and by name, and filters", async () => {
  const { page } = await visit(await longNamesReport(), "results.html");
  const figure = page.locator("#figure-estimates");
  const shown = async () =>
    (await figure.locator("tbody a:visible").allTextContents()).map((name) => Number(/step (\d+)/.exec(name)[1]));
  const sortedBy = async (name) => {
    await figure.getByRole("button", { name: new RegExp(`^${name}`) }).press("Enter");
    return shown();
  };
  expect(await shown()).toEqual([11, 10, 5, 4, 3, 2, 1]);
  expect(await sortedBy("Configuration")).toEqual(steps);
  expect(await sortedBy("US")).toEqual([11, 10, 5, 4, 3, 2, 1]);
  await sortedBy("Rank");
  expect(await sortedBy("Rank")).toEqual([2, 3, 4, 5, 10, 11, 1]);
  expect(await sortedBy("Rank")).toEqual([11, 10, 5, 4, 3, 2, 1]);
  await figure.getByRole("searchbox").fill("NOT ranked");
  expect(await shown()).toEqual([1]);
  expect(await figure.getByRole("status").textContent()).toBe("1 of 7 rows");
});

test("a table under a chart can be sorted and filtered, however often it is opened", async () => {
  const { page } = await visit(await longNamesReport(), "tasks.html");
  const figure = page.locator("#figure-task-map");
  for (let click = 0; click < 3; click++) await figure.locator("summary").click();
  await figure.getByRole("searchbox").fill("no such row");
  expect(await figure.getByRole("status").textContent()).toMatch(/^0 of \d+ rows$/);
  expect(await figure.locator("th button").count()).toBe(await figure.locator("th").count());
});
