// The shapes of the state. Those that the gateway sends follow openapi.yaml.

/**
 * @typedef {{code?: string, message: string, hint?: string}} Problem
 *
 * @typedef {object} Info
 * @property {{attachments: number, attachmentBytes: number, requestBytes: number, draftSeconds: number, titleChars: number}} limits
 * @property {{chars: number, lines: number}} pasteFold
 * @property {{bytes: number, side: number, scaleTo: number, tileRatio: number}} pictures
 *
 * @typedef {{engine: string, model?: string}} Choice
 * @typedef {{id: string, title: string, default?: boolean, capabilities: {images: boolean, contextTokens?: number}}} Model
 * @typedef {{name: string, title: string, setup: string, ready: boolean, problem?: Problem, models: Model[]}} Engine
 *
 * @typedef {'pasted' | 'text' | 'code' | 'data' | 'pdf' | 'document' | 'sheet' | 'slides' | 'archive' | 'picture' | 'audio' | 'video' | 'other'} Family
 * @typedef {{kind: string, text: string, loss?: boolean}} Warning
 *
 * @typedef {object} Attachment
 * @property {string} id
 * @property {string} name
 * @property {'image' | 'text' | 'file'} kind
 * @property {Family} family
 * @property {number} size
 * @property {number} [lines]
 * @property {number} [width]
 * @property {number} [height]
 * @property {boolean} pasted
 * @property {boolean} [sent]
 *
 * @typedef {'whole' | 'partial' | 'cut' | 'picture' | 'pdf' | 'media' | 'path' | 'note' | 'omitted' | 'left-out'} Delivery
 * @typedef {Attachment & {status: Delivery, chars?: number, warnings?: Warning[], noRedact?: boolean, place?: string, summary?: string, coverage?: string, match?: string}} Attached
 * @typedef {{kind: string, text: string, attachments?: Attached[]}} Notice
 * @typedef {{attachment: Attachment, view: 'image' | 'pdf' | 'audio' | 'video' | 'preview', url: string, download: string, thumbnail?: string, expires: string}} Links
 * @typedef {{conversationId?: string, replaces?: number, text: string, attachments: string[], noRedact: string[], places: Record<string, string>, engine?: string, model?: string}} Message
 *
 * @typedef {object} Plan
 * @property {Attached[]} attachments
 * @property {{chars: number, maxChars: number, tokens: number, maxTokens: number}} usage
 * @property {Notice[]} notices
 * @property {boolean} [tools]
 * @property {Problem} [problem]
 * @property {string} prompt
 *
 * @typedef {string | TreeElement} Tree
 * @typedef {{tag: string, class?: string, href?: string, language?: string, start?: number, checked?: boolean, attachment?: string, file?: string, place?: string, children?: Tree[]}} TreeElement
 * @typedef {{path: number[], keep: number, nodes: Tree[]}} Patch
 *
 * @typedef {object} Preview
 * @property {'text' | 'table' | 'document' | 'none'} type
 * @property {Tree[][]} [lines]
 * @property {string[][]} [rows]
 * @property {Tree[][]} [blocks]
 * @property {string[]} [header]
 * @property {number[]} [numbers]
 * @property {number[]} [offsets]
 * @property {number} [sought]
 * @property {string} [previous]
 * @property {string} [next]
 * @property {boolean} [extracted]
 * @property {string} [note]
 *
 * @typedef {{start: number, end: number}} Span
 * @typedef {{size?: number, spans?: Span[]}} Marks
 * @typedef {Marks & {title: string, detail?: string, place?: string, picked?: boolean, sent?: 'all' | 'part' | 'none', offset?: number, file?: string}} Section
 * @typedef {Marks & {attachment: Attached, converted?: boolean, unit?: 'page' | 'slide' | 'sheet' | 'file' | 'line', sections?: Section[]}} Contents
 *
 * @typedef {{name: string, arguments: unknown, result?: string, failed?: boolean}} ToolCall
 * @typedef {{input: number, cached: number, output: number}} Usage
 *
 * @typedef {{id: string, title: string, engine: string, model: string, used: string, seq: number}} Conversation
 * @typedef {{chat: string, title: string, seq: number, attachment?: string, name?: string, snippet: {before: string, match: string, after: string}}} Hit
 * @typedef {'running' | 'done' | 'stopped' | 'failed' | 'interrupted'} Status
 *
 * @typedef {object} ChatEvent
 * @property {'user.message' | 'turn.started' | 'turn.notice' | 'reply.delta' | 'turn.ended'} type
 * @property {number} seq
 * @property {number} turn
 * @property {string} text
 * @property {Attached[]} [attachments]
 * @property {string} [engine]
 * @property {string} [model]
 * @property {string} [thinking]
 * @property {ToolCall[]} [toolCalls]
 * @property {Usage} [usage]
 * @property {string} [kind]
 * @property {Status} [status]
 * @property {Problem} [error]
 * @property {boolean} [edited]
 * @property {boolean} [keeps]
 * @property {Patch} [render]
 *
 * @typedef {object} Turn
 * @property {number} turn
 * @property {number} seq
 * @property {string} text
 * @property {Attached[]} attachments
 * @property {string} [engine]
 * @property {string} [model]
 * @property {string} [thinking]
 * @property {ToolCall[]} [toolCalls]
 * @property {Usage} [usage]
 * @property {Notice[]} [notices]
 * @property {string} reply
 * @property {Status} status
 * @property {Problem} [error]
 * @property {Turn} [previous] The earlier try, which stays until this one is done.
 * @property {Patch[]} patches The rendered reply, from its last whole form on.
 * @property {number} version Rises with each change.
 */

/**
 * @typedef {{seq: number, words: string}} Sought An event to scroll to, and the words to show in it.
 *
 * @typedef {object} Chat
 * @property {string} id
 * @property {'loading' | 'ready' | 'missing' | 'failed'} status
 * @property {Turn[]} turns
 * @property {Conversation} [conversation]
 * @property {number} [earlier] The first turn loaded, if others come before it.
 * @property {Sought} [sought]
 * @property {Problem} [problem]
 *
 * @typedef {{name: string, size: number, hash?: string, picture?: {width: number, height: number}}} Source The file as it was picked.
 *
 * @typedef {object} Card
 * @property {string} key
 * @property {string} name
 * @property {'preparing' | 'uploading' | 'ready' | 'failed' | 'refused' | 'expired'} status Only "failed" can be retried.
 * @property {boolean} pasted
 * @property {string} [id]
 * @property {Attachment} [attachment]
 * @property {Blob} [blob] Its bytes, until the gateway has them.
 * @property {Source} [source]
 * @property {boolean} [folder]
 * @property {string} [excerpt]
 * @property {string} [thumbnail]
 * @property {number} [progress]
 * @property {string} [problem]
 * @property {boolean} [cutOff] Its upload failed for want of a gateway.
 * @property {boolean} [noRedact]
 * @property {string} [place] The pages, sheets, lines or files that are picked, as after "#".
 * @property {boolean} [stalled] Its upload has made no progress for a while.
 * @property {boolean} [elsewhere] Another tab or browser has its bytes.
 * @property {string} [browser] The one that it was added in.
 * @property {boolean} [own] It was added in this tab.
 * @property {AbortController} [work]
 *
 * @typedef {object} Draft What the screen shows: the gateway's copy, with this tab's unanswered edits.
 * @property {string} chat
 * @property {string} text
 * @property {Card[]} cards
 * @property {Choice} [choice]
 * @property {number} [replaces] The number of the message that it is an edit of.
 * @property {Send} [sending] The send that waits.
 * @property {Send} [held] The send that was stopped.
 * @property {SavedDraft} [saved] The gateway's copy.
 * @property {boolean} [typedOn] This tab has typed in it since its send.
 *
 * @typedef {{revision: number, text: string, cards: SavedCard[], data?: {choice?: Choice}, replaces?: number, send?: Send}} SavedDraft
 *
 * @typedef {object} SavedCard
 * @property {string} key
 * @property {string} [id]
 * @property {string} [name]
 * @property {'uploading' | 'failed' | 'refused'} [status]
 * @property {string} [problem]
 * @property {boolean} [pasted]
 * @property {boolean} [noRedact]
 * @property {string} [place]
 * @property {Pick<Card, 'source' | 'folder' | 'browser'>} [data]
 * @property {Attachment} [attachment]
 * @property {boolean} [expired]
 *
 * @typedef {{without?: string[], warned?: string[], withKeys?: boolean}} Consent
 * @typedef {Consent & Partial<Choice> & {key: string, revision?: number, status?: 'waiting' | 'held' | 'sent', text?: string, cards?: string[], why?: Problem, conversationId?: string}} Send
 *
 * @typedef {object} Change
 * @property {{from: string, to: string}} [text]
 * @property {SavedCard[]} [add]
 * @property {SavedCard[]} [change]
 * @property {string[]} [remove]
 * @property {{choice: Choice}} [data]
 * @property {number} [replaces]
 * @property {boolean} [fromNew] The text and the added cards move here from the draft of a new chat.
 * @property {boolean} [cancel]
 * @property {Send} [send]
 * @property {string} [seen] With a send, what the person saw. It stays in the browser.
 *
 * @typedef {{chat: string, editor: string, number: number, change: Change}} Edit
 */

export {};
