// Prints the errors and warnings that Khronos's validator has for each GLB in a folder, as JSON.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { validateBytes } from "gltf-validator";

const folder = process.argv[2];
const report = {};
for (const name of readdirSync(folder)) {
  const { issues } = await validateBytes(new Uint8Array(readFileSync(join(folder, name))), { maxIssues: 0 });
  report[name] = issues.messages.filter((message) => message.severity <= 1);
}
console.log(JSON.stringify(report));
