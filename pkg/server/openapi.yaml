openapi: 3.1.0
info:
  title: Conch gateway
  version: "7"
  description: |
    What `conch serve` answers on loopback. Every request needs a loopback `Host` with the
    gateway's port. Every request under `/api` and `/media` is refused (403) if its `Origin` or
    `Sec-Fetch-Site` names another origin. All under `/api` but the sign-in need
    `Authorization: Bearer` (401). A request's JSON is sent as `application/json` (415). An
    unknown field, JSON that is not UTF-8 and a query that is not percent-encoded are errors (400).
    An answer may leave out a field that is empty, zero or false, unless it is required.
servers:
  - url: http://127.0.0.1:4717
security:
  - bearer: []

paths:
  /api/sign-in:
    post:
      summary: Trade the code in a sign-in link (`/#code=CODE`) for a token. A code works once.
      security: []
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [code], properties: {code: {type: string}}}
      responses:
        "200":
          description: The token, good until everyone is signed out.
          content:
            application/json:
              schema: {type: object, required: [token], properties: {token: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/sign-out:
    post:
      summary: Sign every browser out, and end their streams and media URLs. `CONCH_TOKEN` stays good.
      responses:
        "204": {description: Done.}
        default: {$ref: "#/components/responses/Error"}
  /api/info:
    get:
      summary: The protocol's version and every limit.
      responses:
        "200":
          description: The gateway's limits.
          content: {application/json: {schema: {$ref: "#/components/schemas/Info"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/openapi.yaml:
    get:
      summary: This file.
      responses:
        "200": {description: The description., content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Error"}

  /api/engines:
    get:
      summary: Every engine, whether it is ready, and its models. A provider gets 4 seconds to answer.
      responses:
        "200":
          description: The engines, in the order in which to show them.
          content:
            application/json:
              schema:
                type: object
                required: [engines, default]
                properties:
                  engines: {type: array, items: {$ref: "#/components/schemas/Engine"}}
                  default:
                    type: object
                    description: What to offer for a new chat. That is the configured engine, or else the first that is ready, which is `mock` when no other is.
                    required: [engine]
                    properties: {engine: {type: string}, model: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /api/attachments:
    post:
      summary: Upload one file. It belongs to nobody until it is sent.
      description: 400 if empty, 413 past 30 MB, 415 as any other content type, 507 if the disk or the room for unsent uploads is full.
      parameters:
        - {name: X-Conch-Name, in: header, description: The name in percent-encoded UTF-8., schema: {type: string}}
        - {name: X-Conch-Type, in: header, description: The claimed MIME type. It only breaks ties., schema: {type: string}}
        - {name: X-Conch-Pasted, in: header, description: "`true` or `1` if it came from the clipboard.", schema: {type: string}}
      requestBody: {content: {application/octet-stream: {}}}
      responses:
        "200":
          description: It is on disk.
          content:
            application/json:
              schema:
                type: object
                required: [attachment]
                properties: {attachment: {$ref: "#/components/schemas/Attachment"}}
        default: {$ref: "#/components/responses/Error"}
  /api/attachments/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: The bytes, with ranges. Text is always `text/plain`. A range past the end gets 416.
      responses:
        "200": {description: The bytes., content: {"*/*": {}}}
        "206": {description: A range of them., content: {"*/*": {}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Delete an unsent upload. One that a message holds gets 409 `sent`.
      responses:
        "204": {description: Deleted.}
        default: {$ref: "#/components/responses/Error"}
  /api/attachments/{id}/links:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: Short-lived URLs for `img`, `audio`, `video`, `iframe` and `a`, which can't send a token.
      responses:
        "200":
          description: The attachment and its URLs.
          content:
            application/json:
              schema:
                type: object
                required: [attachment, view, url, download, expires]
                properties:
                  attachment: {$ref: "#/components/schemas/Attachment"}
                  view:
                    description: How to show it. The first four load `url`; for `preview`, ask the preview route.
                    enum: [image, pdf, audio, video, preview]
                  url: {type: string}
                  download: {type: string, description: "The same bytes, saved under the attachment's name."}
                  thumbnail: {type: string, description: Set for the family `picture`. It fails if the picture can't be decoded.}
                  expires: {type: string, format: date-time}
        default: {$ref: "#/components/responses/Error"}
  /api/attachments/{id}/preview:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: One bounded window on an attachment's prepared text, which is decoded, extracted and masked.
      parameters:
        - {name: cursor, in: query, description: "A window's `next` or `previous`, any offset in the text, or `end`.", schema: {type: string}}
        - {name: place, in: query, description: "Asks for the window that has this page, slide, sheet, row or line, as after `#`.", schema: {type: string}}
        - {name: file, in: query, description: A path inside an archive or an email., schema: {type: string}}
        - {name: converted, in: query, description: "As in the attachment's contents.", schema: {type: boolean}}
        - {name: noRedact, in: query, description: "`true` leaves keys and hidden text in.", schema: {type: boolean}}
        - {name: as, in: query, description: "`text` gives the lines of a table or a document.", schema: {enum: [text]}}
      responses:
        "200":
          description: The window.
          content: {application/json: {schema: {$ref: "#/components/schemas/Preview"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/attachments/{id}/contents:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: An attachment's pages, sheets, headings or files, and which of its text a message would send.
      parameters:
        - {name: turn, in: query, description: "Asks instead what the message's chat had sent by this turn. Only `conversationId` counts then.", schema: {type: integer}}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Message"}}}
      responses:
        "200":
          description: The contents.
          content: {application/json: {schema: {$ref: "#/components/schemas/Contents"}}}
        default: {$ref: "#/components/responses/Error"}
  /media/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}, {$ref: "#/components/parameters/Grant"}]
    get:
      summary: An attachment's bytes, by a URL from its links. An expired or altered URL gets 403.
      security: []
      parameters: [{name: download, in: query, schema: {type: string}}]
      responses:
        "200": {description: The bytes., content: {"*/*": {}}}
        "206": {description: A range of them., content: {"*/*": {}}}
        default: {$ref: "#/components/responses/Error"}
  /media/{id}/thumbnail:
    parameters: [{$ref: "#/components/parameters/Id"}, {$ref: "#/components/parameters/Grant"}]
    get:
      summary: A small, upright copy of a picture.
      parameters: [{name: large, in: query, description: "`true` gives up to 4,096 px in place of 480.", schema: {type: boolean}}]
      security: []
      responses:
        "200": {description: The picture., content: {"image/*": {}}}
        default: {$ref: "#/components/responses/Error"}

  /api/drafts/{id}:
    parameters: [{name: id, in: path, required: true, description: "A chat's id, or `new`.", schema: {type: string}}]
    get:
      summary: The draft, which is empty if none was saved.
      parameters: [{name: unless, in: query, description: A revision that the client has already., schema: {type: integer}}]
      responses:
        "204": {description: It still has that revision.}
        "200":
          description: The draft.
          content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      summary: Replace the draft, and call off a send that waits. Its cards are kept from the sweep.
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}}
      responses:
        "204": {description: Saved.}
        default: {$ref: "#/components/responses/Error"}
    patch:
      summary: Change a part of the draft, send it, or call a send off.
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/DraftEdit"}}}}
      responses:
        "200":
          description: The draft as it now is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/plan:
    post:
      summary: What the model would get of a message. Nothing is sent or recorded.
      parameters: [{name: prompt, in: query, description: "`true` adds the prompt itself.", schema: {type: boolean}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Message"}}}}
      responses:
        "200":
          description: The plan.
          content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/conversations/send:
    post:
      summary: Send a message. The answer comes once it is on disk, and the reply goes on without the caller.
      description: A send to a chat whose reply is running waits for that to end. To resend an earlier attachment, give its id again.
      parameters:
        - {name: Idempotency-Key, in: header, description: The same key and message again change nothing. With another message the answer is 409., schema: {type: string}}
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Message"}}}}
      responses:
        "200":
          description: The chat that holds the message.
          content:
            application/json:
              schema: {type: object, required: [conversationId], properties: {conversationId: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/conversations:
    get:
      summary: The chats, the last used first.
      parameters:
        - {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: A page of chats.
          content:
            application/json:
              schema:
                type: object
                required: [conversations]
                properties:
                  conversations: {type: array, items: {$ref: "#/components/schemas/Conversation"}}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /api/conversations/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: A chat and its last turns, rendered. Follow it on with `Last-Event-ID` set to the chat's `seq`.
      parameters:
        - {name: before, in: query, description: The `earlier` of the page after., schema: {type: integer}}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: Up to `limit` turns, the oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [conversation, turns]
                properties:
                  conversation: {$ref: "#/components/schemas/Conversation"}
                  turns: {type: array, items: {$ref: "#/components/schemas/Turn"}}
                  earlier: {type: integer, description: Set if there are earlier turns. It is the number of this page's first.}
        default: {$ref: "#/components/responses/Error"}
    patch:
      summary: Rename a chat.
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [title], properties: {title: {type: string}}}
      responses:
        "204": {description: Renamed.}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Delete a chat, with the attachments that only it used.
      responses:
        "204": {description: Deleted.}
        default: {$ref: "#/components/responses/Error"}
  /api/conversations/{id}/events:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: Server-sent events, from the start or after `Last-Event-ID`.
      description: Each is an `id` line and one `data` line. A comment line keeps a quiet stream alive. The stream ends when the chat is deleted.
      parameters:
        - {name: Last-Event-ID, in: header, schema: {type: integer}}
        - {name: render, in: query, description: "`true` adds `render` to the events of replies.", schema: {type: boolean}}
        - {name: until, in: query, description: "`idle` ends the stream once no reply is running.", schema: {enum: [idle]}}
      responses:
        "200":
          description: The stream.
          content: {text/event-stream: {schema: {$ref: "#/components/schemas/Event"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/conversations/{id}/stop:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Stop the running reply, if there is one. What has arrived is kept.
      responses:
        "204": {description: Stopped.}
        default: {$ref: "#/components/responses/Error"}
  /api/conversations/{id}/retry:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Ask again for the last reply, if it did not finish or with `evenIfDone`, from the chat's engine or another.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              description: What is left out stays as it was, but for another provider all attachments are masked.
              properties:
                evenIfDone: {type: boolean, description: Asks again for a reply that was finished.}
                engine: {$ref: "#/components/schemas/Message/properties/engine"}
                model: {$ref: "#/components/schemas/Message/properties/model"}
                system: {$ref: "#/components/schemas/Message/properties/system"}
                schema: {$ref: "#/components/schemas/Message/properties/schema"}
                maxOutput: {$ref: "#/components/schemas/Message/properties/maxOutput"}
                effort: {$ref: "#/components/schemas/Message/properties/effort"}
                options: {$ref: "#/components/schemas/Message/properties/options"}
                noTools: {$ref: "#/components/schemas/Message/properties/noTools"}
      responses:
        "204": {description: The reply has begun.}
        default: {$ref: "#/components/responses/Error"}
  /api/search:
    get:
      summary: Search titles, messages, replies, and attachments' names and text.
      parameters:
        - {name: q, in: query, required: true, schema: {type: string}}
        - {name: perChat, in: query, description: The most hits in one chat., schema: {type: integer}}
        - {$ref: "#/components/parameters/Limit"}
      responses:
        "200":
          description: The hits, the newest first.
          content:
            application/json:
              schema:
                type: object
                required: [hits]
                properties: {hits: {type: array, items: {$ref: "#/components/schemas/Hit"}}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
    Grant: {name: grant, in: query, required: true, schema: {type: string}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
  responses:
    Error:
      description: A failure.
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [code, message]
      properties:
        code: {type: string, examples: [unauthorized, bad_code, forbidden, not_found, empty, too_many, too_large, sent, disk_full, not_ready]}
        message: {type: string}
        hint: {type: string, description: What to do next.}
        setting: {type: string, description: "For `unsupported`, the field of the message that the engine can't take."}
    Info:
      type: object
      required: [protocol, version, limits, pasteFold, pictures, budget]
      properties:
        protocol: {const: 7}
        version: {type: string}
        limits:
          type: object
          required: [attachments, attachmentBytes, unsentBytes, requestBytes, titleChars, uploadSeconds, draftSeconds, linkSeconds]
          properties:
            attachments: {type: integer, description: In one message.}
            attachmentBytes: {type: integer}
            unsentBytes: {type: integer, description: All unsent uploads together.}
            requestBytes: {type: integer, description: The JSON of a message or a draft.}
            titleChars: {type: integer}
            uploadSeconds: {type: integer, description: How long an unsent upload is kept.}
            draftSeconds: {type: integer, description: How long after its last edit a draft keeps its cards.}
            linkSeconds: {type: integer, description: How long a media URL works.}
        pasteFold:
          type: object
          description: A paste past either figure becomes a card.
          required: [chars, lines]
          properties: {chars: {type: integer}, lines: {type: integer}}
        pictures:
          type: object
          description: A picture past `bytes` or `side` is scaled to `scaleTo` pixels before its upload. One that is more than `tileRatio` times as long as wide is better left for the gateway to cut into tiles.
          required: [bytes, side, scaleTo, tileRatio]
          properties: {bytes: {type: integer}, side: {type: integer}, scaleTo: {type: integer}, tileRatio: {type: integer}}
        budget:
          type: object
          description: Characters of attached text in one message. Zero is no bound.
          required: [each, total]
          properties: {each: {type: integer}, total: {type: integer}}
    Attachment:
      type: object
      required: [id, name, kind, family, mimeType, size, pasted]
      properties:
        id: {type: string}
        name: {type: string}
        kind: {enum: [image, text, file]}
        family: {enum: [pasted, text, code, data, pdf, document, sheet, slides, archive, picture, audio, video, other]}
        mimeType: {type: string}
        size: {type: integer}
        lines: {type: integer}
        width: {type: integer}
        height: {type: integer}
        pasted: {type: boolean}
        sha256: {type: string}
        created: {type: string, format: date-time}
        sent: {type: boolean}
    Capabilities:
      type: object
      required: [images, pdf, paths]
      properties:
        images: {type: boolean}
        imageSide: {type: integer}
        imageBytes: {type: integer}
        imageTypes: {type: array, items: {type: string}}
        maxImages: {type: integer}
        imageTokens: {type: integer}
        pdf: {type: boolean}
        pdfPages: {type: integer}
        mediaTypes: {type: array, items: {type: string}, description: The audio and video that it takes.}
        tools: {type: boolean}
        paths: {type: boolean}
        requestBytes: {type: integer}
        requestChars: {type: integer}
        contextTokens: {type: integer}
    Engine:
      type: object
      required: [name, title, agent, setup, capabilities, ready, models]
      properties:
        name: {type: string}
        title: {type: string}
        agent: {type: boolean}
        setup: {type: string, description: How to make it ready.}
        capabilities: {$ref: "#/components/schemas/Capabilities"}
        ready: {type: boolean}
        problem: {$ref: "#/components/schemas/Error", description: "Why it is not ready, or why its models can't be listed."}
        models: {type: array, items: {$ref: "#/components/schemas/Model"}}
    Model:
      type: object
      required: [id, title, capabilities]
      properties:
        id: {type: string}
        title: {type: string}
        default: {type: boolean}
        replyTokens: {type: integer, description: "The longest reply that is asked for, where the provider wants a limit."}
        capabilities: {$ref: "#/components/schemas/Capabilities"}
    Draft:
      type: object
      properties:
        revision: {type: integer, readOnly: true, description: Rises with each change.}
        text: {type: string}
        cards: {type: array, items: {$ref: "#/components/schemas/Card"}}
        data: {description: "Any JSON of the client's own, such as the chosen model."}
        replaces: {$ref: "#/components/schemas/Message/properties/replaces"}
        send: {$ref: "#/components/schemas/DraftSend", readOnly: true}
        edited: {type: string, format: date-time, readOnly: true}
    Card:
      type: object
      description: It has an id, or else a key and a status.
      properties:
        key: {type: string, description: Names it in its draft. By default it is the id.}
        id: {type: string, description: Of its upload; empty if it has none.}
        name: {type: string}
        status: {enum: [uploading, failed, refused]}
        problem: {type: string, description: Why it failed or was refused.}
        pasted: {type: boolean}
        noRedact: {type: boolean}
        place: {type: string, description: "What is picked of it, as in a message's `places`."}
        data: {description: Any JSON of the client's own.}
        attachment: {$ref: "#/components/schemas/Attachment", readOnly: true}
        expired: {type: boolean, readOnly: true, description: The upload is gone.}
    DraftEdit:
      type: object
      description: What is left out stays as it is. To change a card of a waiting send, `data` or `replaces` holds that send back.
      properties:
        editor: {type: string, description: Any name that no other client has.}
        number: {type: integer, description: An edit whose number is not above its editor's last changes nothing.}
        text:
          type: object
          description: The words as the client had them, and as it wants them. What others changed meanwhile is kept.
          properties: {from: {type: string}, to: {type: string}}
        add: {type: array, description: A card with the same key is replaced., items: {$ref: "#/components/schemas/Card"}}
        change: {type: array, description: "By key, the fields to set. A card that has an id keeps it.", items: {$ref: "#/components/schemas/Card"}}
        remove: {type: array, description: Keys. Their unsent uploads are deleted., items: {type: string}}
        data: {$ref: "#/components/schemas/Draft/properties/data"}
        replaces: {$ref: "#/components/schemas/Message/properties/replaces"}
        fromNew: {type: boolean, description: "Makes this a move from the draft `new`: `text` stands for all its words, and `add` for those cards that it still has."}
        cancel: {type: boolean, description: Calls off the send that waits.}
        send: {$ref: "#/components/schemas/DraftSend"}
    DraftSend:
      type: object
      description: |
        The send of one revision, which goes once. Its words leave the draft's `text`, and it waits for its
        uploads and for the chat's reply to end, across restarts too. If it is held, its words come back.
      required: [revision]
      properties:
        revision: {type: integer, description: "The draft's, or the answer is `draft_changed`."}
        key: {type: string, description: "The client's own, by which it knows its send again."}
        engine: {type: string}
        model: {type: string}
        without: {type: array, items: {type: string}, description: "The keys of failed, refused or expired cards that may be left out."}
        warned: {type: array, items: {type: string}, description: The ids of attachments that may go though the model gets less than all.}
        withKeys: {type: boolean, description: Sends words that seem to hold a secret.}
        status: {enum: [waiting, held, sent], readOnly: true}
        text: {type: string, readOnly: true, description: The words that wait.}
        cards: {type: array, readOnly: true, items: {type: string}, description: The keys of the cards that wait.}
        why: {$ref: "#/components/schemas/Error", readOnly: true, description: "Why it is held: `stuck`, `warned`, `key`, `changed`, or the error of a send."}
        conversationId: {type: string, readOnly: true, description: Where it went.}
    Message:
      type: object
      properties:
        type: {const: conversation.send}
        conversationId: {type: string, description: Left out to begin a chat.}
        text: {type: string, description: May be empty when there are attachments.}
        attachments: {type: array, maxItems: 20, items: {type: string}}
        noRedact: {type: array, items: {type: string}, description: The attachments whose keys and hidden text stay in.}
        engine: {type: string}
        model: {type: string}
        places: {type: object, additionalProperties: {type: string}, description: "By id, the pages, slides, sheets or lines that are picked, such as `390-410`. An attachment that is not listed keeps what was last picked of it in the chat."}
        system: {type: string, description: "The system prompt, from this message on. An empty one ends it."}
        schema: {type: object, additionalProperties: true, description: "A JSON Schema. A reply that doesn't fit it fails with `bad_reply`."}
        maxOutput: {type: integer, description: "The longest reply in tokens, thinking included."}
        effort: {type: string, examples: [none, minimal, low, medium, high, xhigh, max]}
        options: {type: object, additionalProperties: true, description: Further fields of the provider's request.}
        noTools: {type: boolean, description: "Keeps the model from searching, reading and querying the attachments."}
        evenIfUnread: {type: boolean, description: Sends the message though none of its attachments can be read.}
        replaces: {type: integer, description: "The number of the chat's last message, if this is an edit of it."}
        clearDraft: {type: boolean, description: Deletes the draft in the same step as the send.}
    Settings:
      type: object
      description: What a turn was sent with. Each value of `options` is JSON, or else a string.
      properties:
        system: {$ref: "#/components/schemas/Message/properties/system"}
        schema: {$ref: "#/components/schemas/Message/properties/schema"}
        maxOutput: {$ref: "#/components/schemas/Message/properties/maxOutput"}
        effort: {$ref: "#/components/schemas/Message/properties/effort"}
        options: {$ref: "#/components/schemas/Message/properties/options"}
    ToolCall:
      type: object
      required: [number, name, arguments]
      properties:
        number: {type: integer}
        name: {type: string, examples: [outline, search, read, query]}
        arguments: {description: What the model wrote.}
        result: {type: string, description: "What the model got: the reason, if the call failed."}
        failed: {type: boolean}
    Tokens:
      type: object
      description: As the provider counts them, over all requests of a turn.
      required: [input, cached, output]
      properties: {input: {type: integer}, cached: {type: integer}, output: {type: integer}}
    Warning:
      type: object
      required: [kind, text]
      properties:
        kind: {enum: [cut, omitted, unread, unseen, skipped, held-back, as-text, redacted, hidden, encoding, broken, metadata]}
        text: {type: string}
        loss: {type: boolean, description: The model gets less than was attached.}
    Attached:
      type: object
      description: An attachment of a message, with what the model gets of it.
      required: [id, name, kind, family, mimeType, size, pasted, status]
      properties:
        id: {type: string}
        name: {type: string}
        kind: {$ref: "#/components/schemas/Attachment/properties/kind"}
        family: {$ref: "#/components/schemas/Attachment/properties/family"}
        mimeType: {type: string}
        size: {type: integer}
        lines: {type: integer}
        width: {type: integer}
        height: {type: integer}
        pasted: {type: boolean}
        noRedact: {type: boolean}
        included: {type: string, description: "The places that are sent of a text that is cut, such as `1-2,48`."}
        summary: {type: string, description: "What the model gets, in a few words, such as `3 of 400 pages: 1-2, 48`."}
        coverage: {type: string, description: "Of one that is sent in part, a digit for each fiftieth: from 0 where nothing is sent to 9 where all is."}
        match: {type: string, description: "A place that the words chose: the best of a text, or a file of an archive."}
        place: {type: string, description: What was picked of it.}
        asSent: {type: boolean, description: "`conch ask` took input past the limits, so the text that was sent is stored in its place."}
        status: {enum: [whole, partial, cut, picture, pdf, media, path, note, omitted, left-out]}
        chars: {type: integer, description: Of the text that is sent.}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}
    Notice:
      type: object
      description: A sentence about a turn as a whole.
      required: [kind, text]
      properties:
        kind: {enum: [handoff, history, excerpt, tool, integration, engine]}
        text: {type: string}
        attachments:
          type: array
          description: Earlier ones that the model doesn't get. A message that lists their ids sends them again.
          items: {$ref: "#/components/schemas/Attached"}
    Plan:
      type: object
      required: [engine, attachments, usage, notices, prompt]
      properties:
        engine: {type: string}
        model: {type: string}
        attachments: {type: array, items: {$ref: "#/components/schemas/Attached"}}
        usage:
          type: object
          description: A maximum of 0 is none.
          required: [chars, maxChars, tokens, maxTokens]
          properties:
            chars: {type: integer, description: Of the attachments' text.}
            maxChars: {type: integer, description: "The budget, or less for a small model."}
            tokens: {type: integer, description: "Of the whole request with its history, estimated."}
            maxTokens: {type: integer, description: "The context, less the room for the reply."}
        notices: {type: array, items: {$ref: "#/components/schemas/Notice"}}
        tools: {type: boolean, description: "The model can search, read and query the attachments itself."}
        problem: {$ref: "#/components/schemas/Error", description: "Why the engine could not be asked about the model. The plan is by its built-in limits, and a send would fail."}
        prompt: {type: string, description: Empty unless it was asked for.}
    Status: {enum: [running, done, stopped, failed, interrupted]}
    Turn:
      type: object
      description: A message with the latest try at its reply.
      required: [turn, seq, time, text, attachments, reply, status, nodes]
      properties:
        turn: {type: integer, description: "Its number, from 1."}
        seq: {type: integer, description: Of its message. A hit belongs to the last turn whose `seq` is not above the hit's.}
        time: {type: string, format: date-time}
        text: {type: string}
        attachments: {type: array, items: {$ref: "#/components/schemas/Attached"}}
        engine: {type: string}
        model: {type: string}
        notices: {type: array, items: {$ref: "#/components/schemas/Notice"}}
        previous: {$ref: "#/components/schemas/Turn", description: "The earlier try that a retry or an edit is to replace. Until that is done, later messages follow this one."}
        reply: {type: string, description: Its Markdown.}
        nodes: {type: array, description: "The reply, rendered.", items: {$ref: "#/components/schemas/Node"}}
        status: {$ref: "#/components/schemas/Status"}
        error: {$ref: "#/components/schemas/Error"}
        settings: {$ref: "#/components/schemas/Settings"}
        thinking: {type: string, description: No part of the reply.}
        toolCalls: {type: array, items: {$ref: "#/components/schemas/ToolCall"}}
        usage: {$ref: "#/components/schemas/Tokens"}
        stopReason: {type: string, examples: [stop, length, refusal, content_filter, tool_limit, canceled, error]}
    Conversation:
      type: object
      required: [id, title, engine, model, created, used, seq]
      properties:
        id: {type: string}
        title: {type: string}
        engine: {type: string}
        model: {type: string}
        created: {type: string, format: date-time}
        used: {type: string, format: date-time}
        seq: {type: integer, description: The number of its last event.}
    Hit:
      type: object
      required: [chat, title, used, seq, snippet]
      properties:
        chat: {type: string}
        title: {type: string}
        used: {type: string, format: date-time}
        seq: {type: integer, description: The event that matched; 0 for the title.}
        attachment: {type: string}
        name: {type: string}
        snippet:
          type: object
          required: [before, match, after]
          properties: {before: {type: string}, match: {type: string}, after: {type: string}}
    Event:
      type: object
      description: |
        A turn is a message, a start, any notices and pieces, and an end. A retry starts it again, in
        place of all since its message. Pieces are kept only until the next start, so the numbers of
        earlier turns have holes; the end has the whole reply.

        | `type` | Has |
        |---|---|
        | `user.message` | `text`, `attachments` |
        | `turn.started` | `engine`, `model`; on a retry, or after a refusal made the message shrink, `attachments` as the model now gets them |
        | `turn.notice` | `kind`, `text`, perhaps `attachments` |
        | `reply.delta` | The next piece in `text` or, with `replace`, all so far; perhaps the next piece of `thinking`, and `render` |
        | `turn.ended` | `status`, the whole reply in `text`, perhaps `error`, `thinking`, `toolCalls`, `usage`, `stopReason` and `render` |
      required: [type, seq, time, turn, text]
      properties:
        type: {enum: [user.message, turn.started, turn.notice, reply.delta, turn.ended]}
        seq: {type: integer, description: The event's id.}
        time: {type: string, format: date-time}
        turn: {type: integer}
        text: {type: string}
        attachments: {type: array, items: {$ref: "#/components/schemas/Attached"}}
        engine: {type: string}
        model: {type: string}
        kind: {$ref: "#/components/schemas/Notice/properties/kind"}
        replace: {type: boolean}
        edited: {type: boolean, description: "At a start: `text` is the message's new words."}
        keeps: {type: boolean, description: "At a start: the try before it becomes the turn's `previous`."}
        status: {$ref: "#/components/schemas/Status"}
        error: {$ref: "#/components/schemas/Error"}
        thinking: {type: string, description: No part of the reply.}
        toolCalls: {type: array, items: {$ref: "#/components/schemas/ToolCall"}}
        usage: {$ref: "#/components/schemas/Tokens"}
        stopReason: {type: string, examples: [stop, length, refusal, content_filter, tool_limit, canceled, error]}
        render: {$ref: "#/components/schemas/Patch"}
    Patch:
      type: object
      description: |
        A change to the rendered reply, which begins as an element with no children. Walk down `path`
        by child indexes, remove that element's children from index `keep` on, and append `nodes`.
        Each string is one child. A patch may cover the pieces before it, which then have none. The
        first patch of a reply on each stream, and the one on its end, replace everything.
      required: [path, keep, nodes]
      properties:
        path: {type: array, items: {type: integer}}
        keep: {type: integer}
        nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
    Node:
      description: Text, or an element. Raw HTML arrives as text, and an image as a link of the class `image`.
      oneOf:
        - type: string
        - type: object
          required: [tag]
          properties:
            tag:
              description: A code block is a `pre` that holds strings and spans. An `input` is a task's disabled check box. A `button` is a place in an attachment.
              enum: [p, h1, h2, h3, h4, h5, h6, blockquote, ul, ol, li, pre, code, span, em, strong, del, a, br, hr, table, thead, tbody, tr, th, td, input, sup, div, button]
            class:
              description: Of a `span` in code, of a table's cell, or of a link.
              enum: [keyword, type, function, builtin, tag, attribute, variable, string, number, comment, operator, inserted, deleted, heading, left, center, right, image, footnote, page]
            href: {type: string, description: "Starts with http:, https: or mailto:."}
            language: {type: string, description: Of a `pre`.}
            start: {type: integer, description: Of an `ol` that does not start at 1.}
            checked: {type: boolean}
            attachment: {type: string, description: "Of a `button`, with `place` and perhaps `file`, as a preview takes them."}
            file: {type: string}
            place: {type: string}
            children: {type: array, items: {$ref: "#/components/schemas/Node"}}
    Spans:
      type: array
      description: The bytes of a text that are sent.
      items: {type: object, required: [start, end], properties: {start: {type: integer}, end: {type: integer}}}
    Contents:
      type: object
      required: [attachment]
      properties:
        attachment: {$ref: "#/components/schemas/Attached"}
        converted: {type: boolean, description: "The model gets a web page's Markdown, or text from OCR. Pass it to a preview, so that the offsets agree."}
        size: {type: integer, description: "Of its own text, in bytes."}
        spans: {$ref: "#/components/schemas/Spans"}
        unit: {enum: [page, slide, sheet, file, line], description: What a place counts.}
        sections:
          type: array
          items:
            type: object
            required: [title]
            properties:
              title: {type: string}
              detail: {type: string}
              place: {type: string, description: "What picks it, if it can be picked."}
              picked: {type: boolean}
              sent: {enum: [all, part, none], description: How much of its text.}
              offset: {type: integer}
              file: {type: string, description: "Of a file inside that has text, with its own `size` and `spans`."}
              size: {type: integer}
              spans: {$ref: "#/components/schemas/Spans"}
    Preview:
      type: object
      required: [type]
      properties:
        type: {enum: [text, table, document, none]}
        lines:
          type: array
          description: For `text`, each line's strings and spans, without its line end.
          items: {type: array, items: {$ref: "#/components/schemas/Node"}}
        rows:
          type: array
          description: For `table`, each row's cells. Rows may differ in length. The header is row 1.
          items: {type: array, items: {type: string}}
        blocks:
          type: array
          description: For `document`, each block's nodes.
          items: {type: array, items: {$ref: "#/components/schemas/Node"}}
        numbers: {type: array, items: {type: integer}, description: "Of each line or row, or 0 where it has none of its own."}
        offsets: {type: array, items: {type: integer}, description: "The byte of the text at which each line, row or block starts, and the last one's end."}
        sought: {type: integer, description: The offset of the `place` that was asked for.}
        header: {type: array, items: {type: string}, description: A table's row 1.}
        sheet: {type: string, description: The name of a workbook's sheet. Its `next` and `previous` stay in that sheet.}
        previous: {type: string, description: "The cursor of the window before, if there is one."}
        first: {type: integer, description: "The number of the window's first line or row, from 1. A very long line goes on in the next window, under the same number."}
        next: {type: string, description: "The cursor of the next window, if there is one."}
        language: {type: string}
        separator: {type: string}
        extracted: {type: boolean, description: It is a document's text.}
        note: {type: string, description: "A sentence to show, such as why there is no preview."}
