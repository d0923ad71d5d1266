import { render } from "preact";
import { Shell } from "./shell.tsx";
import { takeToken } from "./token.ts";

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());
render(<Shell />, document.getElementById("page") as HTMLElement);
