import { afterAll } from "vitest";
import { closeAll } from "./closing.js";

// The quick suite imports a helper once for many files, so a hook in the helper would run after only the first of them.
afterAll(closeAll);
