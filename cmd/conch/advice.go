package main

import (
	"errors"
	"strings"

	"conch.example/conch.git/pkg/chat"
	"conch.example/conch.git/pkg/engines"
	"conch.example/conch.git/pkg/store"
)

// adviceFor says what a person at the command line can do about a failure of an
// engine, a chat or the store. It is empty for any other error.
func adviceFor(err error) string {
	if e, ok := errors.AsType[*chat.Error](err); ok {
		flags := map[string]string{"system": "--system", "schema": "--schema", "maxOutput": "--max-output", "effort": "--effort", "options": "--option"}
		if flag := flags[e.Setting]; flag != "" && e.Code == engines.Unsupported {
			return "change " + flag + " or leave it out, or choose another model"
		}
		return joinAdvice(e.Advice, chatAdvice(e))
	}
	code, _ := errors.AsType[store.Error](err)
	return map[store.Error]string{
		"not_found":    "'conch store ls' lists attachments and 'conch chat ls' chats; an upload that is not sent expires after a day",
		"sent":         "it goes when its chats do: see 'conch chat rm'",
		"empty":        "check that the file was saved, or has finished downloading",
		"too_large":    "attach a part of it, or name it to 'conch fence' or 'conch ask', which take any size",
		"too_many":     "send the rest in another message, or put them in a zip file",
		"unsent_limit": "send or remove some, or run 'conch store sweep --older-than 0'",
		"disk_full":    "free some space and try again; what was stored before is safe",
		"no_access":    "check that it is a folder that you own and may write to, or set CONCH_HOME to one",
		"newer_format": "upgrade Conch, or set CONCH_HOME to another folder",
		"no_store":     "check CONCH_HOME",
		"damaged":      "restore the home from a backup, or move it aside to start afresh; 'conch store check' lists the damage",
		"busy":         "try again when it has finished; it may be suspended",
		"turn_running": "wait for it to end, or stop it",
		"serving":      "use that one, stop it, or set CONCH_HOME to another folder",
	}[code]
}

func chatAdvice(e *chat.Error) string {
	switch e.Code {
	case "no_engine":
		return `choose one with -e NAME, or for good with engine = "NAME" in config.toml; -e mock needs no set-up, and sends nothing anywhere`
	case "unknown_engine":
		return "'conch engines' shows which are ready"
	case engines.NoModel:
		return "'conch engines NAME' lists them, and --model takes one"
	case "host_changed":
		return "set the address as it was, or move the chat there with -e " + e.Engine
	case "empty_message":
		return "add -m TEXT, or a file"
	case "unread":
		return "attach it in another format, or leave it out"
	case "bad_place":
		return "after #, give pages, slides or lines such as 3 or 10-20, or a sheet's name"
	case "bad_schema":
		return "give --schema a file with a JSON Schema that refers to no other file"
	case "nothing_to_retry":
		return "send a new message"
	}
	return ""
}

func joinAdvice(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimSuffix(first, ".") + "; " + second
}
