// OpenCode has no command hooks, so this plugin reports its events to `sinaris hook`. With no sinaris it does nothing.
// It also lets the agent into the tasks' worktrees, whose folder differs on each machine.

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { resolve as resolvePath } from "node:path";
import { promisify } from "node:util";

/**
 * @typedef {{additionalContext?: string, decision?: string, reason?: string}} Reply
 * @typedef {{sessionID?: string}} Input
 * @typedef {{type: string, text?: string}} Part
 * @typedef {{type: string, properties: {sessionID?: string, info?: {id: string, parentID?: string}}}} HostEvent
 * @typedef {{permission?: Record<string, string | Record<string, string>>}} Config
 * @typedef {{session: {promptAsync(request: {path: {id: string}, body: {parts: Part[]}}): Promise<unknown>}}} Client
 */

const PATIENCE_MS = 5000;

/**
 * @param {string} event
 * @param {object} payload
 * @returns {Promise<Reply>}
 */
function runHook(event, payload) {
  return new Promise((resolve) => {
    const child = execFile("sinaris", ["hook", "opencode", event], { timeout: PATIENCE_MS }, (_error, output) => {
      try {
        resolve(JSON.parse(output));
      } catch {
        resolve({});
      }
    });
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  });
}

/**
 * Returns the folders that `sinaris init` has let OpenCode into, for this repository.
 * @param {string} directory
 */
async function worktreeFolders(directory) {
  try {
    const { stdout } = await promisify(execFile)("git", ["rev-parse", "--git-common-dir"], { cwd: directory, timeout: PATIENCE_MS });
    /** @type {{host: string, folder: string}[]} */
    const grants = JSON.parse(await readFile(resolvePath(directory, stdout.trim(), "sinaris-access.json"), "utf8"));
    return grants.filter(({ host }) => host === "opencode").map(({ folder }) => folder);
  } catch {
    return [];
  }
}

/** @param {{client: Client, directory: string}} host */
export async function Sinaris({ client, directory }) {
  /** @type {Map<string, {isBusy: boolean, briefing?: string}>} The conversations that have had a message in this process. */
  const conversations = new Map();
  /** @type {Map<string, string>} The conversation that each subagent works for. */
  const parents = new Map();
  /** @type {Set<string>} The conversations that were created in this process, and not resumed. */
  const created = new Set();

  /**
   * @param {string} event
   * @param {string} id
   * @param {object} [more]
   */
  function report(event, id, more) {
    return runHook(event, { session_id: parents.get(id) ?? id, agent_id: parents.has(id) ? id : "", cwd: directory, ...more });
  }

  /** @param {string} id */
  async function begin(id) {
    const others = [...conversations.values()];
    // A new conversation while none is at work is what /new makes.
    const isCleared = created.has(id) && others.length > 0 && !others.some((other) => other.isBusy);
    const { additionalContext } = await report("start", id, { source: isCleared ? "clear" : "startup" });
    conversations.set(id, { isBusy: true, briefing: additionalContext });
  }

  /** @param {string} id */
  async function rest(id) {
    const conversation = conversations.get(id);
    if (!conversation) return;
    conversation.isBusy = false;
    const { decision, reason } = await report("stop", id);
    if (decision === "block") await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
  }

  return {
    /** @type {(config: Config) => Promise<void>} */
    config: async (config) => {
      for (const folder of await worktreeFolders(directory)) {
        const own = config.permission?.external_directory;
        const rules = typeof own === "string" ? { "*": own } : own;
        config.permission = { ...config.permission, external_directory: { ...rules, [`${folder}/*`]: "allow" } };
      }
    },

    /** @type {(input: Input, output: {env: Record<string, string>}) => Promise<void>} */
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = parents.get(sessionID) ?? sessionID;
    },

    /** @type {(input: Input, output: {parts: Part[]}) => Promise<void>} */
    "chat.message": async ({ sessionID }, { parts }) => {
      if (!sessionID || parents.has(sessionID)) return;
      if (!conversations.has(sessionID)) await begin(sessionID);
      const conversation = conversations.get(sessionID);
      const { additionalContext } = await report("prompt", sessionID);
      const news = [conversation?.briefing, additionalContext].filter(Boolean).join("\n\n");
      const text = parts.find((part) => part.type === "text");
      if (text && news) text.text += `\n\n${news}`;
      conversations.set(sessionID, { isBusy: true });
    },

    /** @type {(input: Input, output: {output?: unknown}) => Promise<void>} */
    "tool.execute.after": async ({ sessionID }, result) => {
      if (!sessionID) return;
      // What it says is kept for later when the tool's result cannot carry it.
      const { additionalContext } = await report("tool", sessionID, typeof result?.output === "string" ? {} : { agent_id: "unheard" });
      if (additionalContext) result.output += `\n\n${additionalContext}`;
    },

    /** @type {(input: {event: HostEvent}) => Promise<void>} */
    event: async ({ event: { type, properties } }) => {
      const { sessionID, info } = properties;
      if (type === "session.created" && info?.parentID) parents.set(info.id, parents.get(info.parentID) ?? info.parentID);
      else if (type === "session.created" && info) created.add(info.id);
      else if (type === "session.idle" && sessionID) await rest(sessionID);
      else if (type === "session.compacted" && sessionID && conversations.has(sessionID)) await report("start", sessionID, { trigger: "auto" });
    },

    dispose: async () => {
      await Promise.all([...conversations.keys()].map((id) => report("end", id)));
    },
  };
}
