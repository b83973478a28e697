// Runs the real binary, with a throw-away home and engines that reach only the
// stand-in provider.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';

export const repo = path.resolve(import.meta.dirname, '../..');

export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'conch-e2e-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

let binary = process.env.E2E_BINARY;

function conch() {
  if (!binary) {
    binary = path.join(scratch, 'conch');
    execFileSync('go', ['build', '-o', binary, './cmd/conch'], { cwd: repo, stdio: 'inherit' });
  }
  return binary;
}

/** Starts a server on a free loopback port. */
export async function listen(handler) {
  const server = http.createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Stands in for an OpenAI-compatible server, which streams `reply` or fails with `status`. */
async function startProvider() {
  const provider = { reply: 'Noted.', status: 200, models: ['local-model'], listStatus: 200, requests: [] };
  const server = await listen(async (request, response) => {
    const json = (status, body) => response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    if (request.url === '/v1/models') return json(provider.listStatus, provider.listStatus === 200 ? { data: provider.models.map(id => ({ id })) } : {});
    if (request.url !== '/v1/chat/completions') return json(404, {});
    provider.requests.push(Buffer.concat(await request.toArray()).toString());
    if (provider.status !== 200) return json(provider.status, { error: { message: 'The stand-in refuses' } });
    const chunk = choice => `data: ${JSON.stringify({ choices: [{ index: 0, delta: {}, ...choice }] })}\n\n`;
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for await (const content of typeof provider.reply === 'string' ? provider.reply.split(/(?<= )/) : provider.reply) {
      if (response.destroyed) return;
      response.write(chunk({ delta: { content } }));
    }
    response.end(`${chunk({ finish_reason: 'stop' })}data: [DONE]\n\n`);
  });
  return Object.assign(provider, server);
}

/** A reply that goes on until it is stopped: a list of "Line 1.", "Line 2." and so on. */
export async function* endless() {
  for (let n = 1; ; n++) yield pause(50, `${n}. Line ${n}.\n`);
}

export class Gateway {
  home = fs.mkdtempSync(path.join(scratch, 'home-'));
  token = crypto.randomUUID();
  #process;

  /** With `connected`, the engine `openai` is ready beside `mock`. */
  static async start({ connected = false } = {}) {
    const gateway = new Gateway();
    gateway.provider = await startProvider();
    gateway.env = {
      PATH: '',
      HOME: gateway.home,
      CONCH_HOME: gateway.home,
      CONCH_TOKEN: gateway.token,
      // The PDF reader is compiled once for all runs.
      XDG_CACHE_HOME: path.join(repo, 'e2e/node_modules/.cache'),
      OLLAMA_HOST: gateway.provider.origin,
      ANTHROPIC_BASE_URL: gateway.provider.origin,
      OPENROUTER_BASE_URL: gateway.provider.origin,
      GOOGLE_GEMINI_BASE_URL: gateway.provider.origin,
      ...(connected && { OPENAI_BASE_URL: `${gateway.provider.origin}/v1`, CONCH_ENGINE: 'mock' }),
    };
    await gateway.run();
    return gateway;
  }

  /** Starts the process, on the port that it had before. */
  async run() {
    const address = this.origin ? new URL(this.origin).host : '127.0.0.1:0';
    const child = (this.#process = spawn(conch(), ['serve', '--addr', address, '--no-open'], { env: this.env, cwd: this.home }));
    let log = '';
    child.stderr.on('data', data => (log += data));
    for await (const line of readline.createInterface(child.stdout)) {
      this.link = line;
      this.origin = new URL(line).origin;
      return;
    }
    throw new Error(`conch serve ended: ${log}`);
  }

  async kill() {
    if (this.#process.kill('SIGKILL')) await once(this.#process, 'exit');
  }

  /** Starts over, with some variables set or, where they are undefined, unset. */
  async restart(env = {}) {
    await this.kill();
    Object.assign(this.env, env);
    await this.run();
  }

  async close() {
    await this.kill();
    this.provider.close();
    fs.rmSync(this.home, { recursive: true, force: true });
  }

  /** Runs another command in the same home. */
  command(...args) {
    return execFileSync(conch(), args, { env: this.env, cwd: this.home, encoding: 'utf8' });
  }

  /** Lists what the store holds. */
  stored() {
    return this.command('store', 'ls', '--json').split('\n').filter(Boolean).map(line => JSON.parse(line));
  }

  async fetch(route, { headers, ...options } = {}) {
    const response = await fetch(`${this.origin}/api/${route}`, { ...options, headers: { Authorization: `Bearer ${this.token}`, ...headers } });
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response;
  }

  async get(route) {
    return (await this.fetch(route)).json();
  }

  put(route, body) {
    return this.fetch(route, { method: 'PUT', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });
  }

  /** Returns the turns of all chats, the oldest chat first. */
  async turns() {
    const { conversations } = await this.get('conversations?limit=1000');
    const chats = await Promise.all(conversations.toReversed().map(({ id }) => this.get(`conversations/${id}?limit=1000`)));
    return chats.flatMap(chat => chat.turns);
  }

  async bytes(id) {
    return Buffer.from(await (await this.fetch(`attachments/${id}`)).arrayBuffer());
  }

  /** Sends a message as a script would, waits for its reply, and returns the chat's id. */
  async say(message) {
    const body = JSON.stringify({ type: 'conversation.send', ...message });
    const { conversationId } = await (await this.fetch('conversations/send', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body })).json();
    const { conversation } = await this.get(`conversations/${conversationId}?limit=1`);
    await (await this.fetch(`conversations/${conversationId}/events?until=idle`, { headers: { 'Last-Event-ID': conversation.seq } })).text();
    return conversationId;
  }
}
