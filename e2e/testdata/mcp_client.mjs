// Drives a demo through every tool with the official TypeScript SDK, which checks
// each result against the output schema that its tool publishes.
import assert from "node:assert/strict";
import process from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { ROBOTHAND_URL, ROBOTHAND_API_KEY, BENCH_URL, BINARY } = process.env;
const bench = async (path) => (await fetch(BENCH_URL + path)).json();

async function connect(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  const { tools } = await client.listTools(); // which also turns validation on
  assert(tools.every((tool) => tool.outputSchema));
  return { client, unused: new Set(tools.map((tool) => tool.name)) };
}

const headers = { Authorization: `Bearer ${ROBOTHAND_API_KEY}` };
const http = await connect(new StreamableHTTPClientTransport(new URL("/mcp", ROBOTHAND_URL), { requestInit: { headers } }));
let device = {};

async function call(name, args = {}, { client, unused } = http) {
  const result = await client.callTool({ name, arguments: { ...device, ...args } }, undefined, { timeout: 200_000 });
  assert(!result.isError, `${name}: ${result.content[0].text}`);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  unused.delete(name);
  return { ...result.structuredContent, content: result.content };
}

async function shows(what, holds) {
  for (let tries = 0; !holds(await bench("/state")); tries++) {
    assert(tries < 300, `the phone never showed ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

async function find(text) {
  const { frameId, elements } = await call("ui_snapshot");
  const element = elements.find((e) => e.text === text);
  assert(element, `${text} is not among ${JSON.stringify(elements)}`);
  return { x: element.center[0], y: element.center[1], observedFrame: frameId };
}

const { devices } = await call("list_devices");
assert.deepEqual(devices.map((d) => [d.deviceId, d.status, d.platform]), [["demo", "online", "android"]]);
device = { deviceId: "demo" };
device.leaseId = (await call("acquire_device")).leaseId;
await call("wake");
assert.equal((await call("screenshot")).content[1].mimeType, "image/jpeg");
await call("open_app", { appId: "com.example.app" });
await shows("the form", (state) => state.screen === "signin");

const tap = { ...(await find("Email")), idempotencyKey: "email-1" };
assert.equal((await call("tap", tap)).deduplicated, false);
const touches = (await bench("/touches")).length;
assert.equal((await call("tap", tap)).deduplicated, true);
assert.equal((await bench("/touches")).length, touches);
const { receipt } = await call("get_receipt", { idempotencyKey: "email-1" });
assert.deepEqual([receipt.status, receipt.argsSummary], ["committed", { x: tap.x, y: tap.y }]);

await call("type_text", { text: "abc" });
await call("press_key", { key: "delete" });
await shows("the text", (state) => state.fields.email === "ab");
await call("act", { actions: [{ type: "home" }, { type: "tap", target: { text: "Settings" } }] });
await shows("the settings", (state) => state.screen === "settings");
await call("double_tap", { x: 500, y: 700 });
await call("long_press", { x: 500, y: 700, durationMs: 500 });
await call("swipe", { fromX: 500, fromY: 700, toX: 500, toY: 400, durationMs: 300 });
const swipe = (await bench("/touches")).at(-1);
assert(Math.hypot(swipe.x - 540, swipe.y - 1680) < 20 && Math.abs(swipe.endY - 960) < 40, JSON.stringify(swipe));

const conflict = await http.client.callTool({ name: "tap", arguments: { ...device, ...tap, x: 500.5 } });
assert.deepEqual([conflict.isError, conflict.structuredContent, JSON.parse(conflict.content[0].text).code], [true, undefined, "idempotency_conflict"]);
assert.equal((await call("release_device")).released, true);
device = {};
assert.equal((await call("get_usage")).byAction.tap.committed, 2);
assert.deepEqual([...http.unused], []);
await http.client.close();

const stdio = await connect(new StdioClientTransport({ command: BINARY, args: ["mcp"], env: process.env }));
assert.equal((await call("screenshot", { deviceId: "demo" }, stdio)).content[1].type, "image");
assert.equal((await call("tap", { deviceId: "demo", ...tap }, stdio)).deduplicated, true);
await stdio.client.close();
