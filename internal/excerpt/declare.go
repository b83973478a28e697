package excerpt

import "bytes"

// leadingName splits a line after the name that it starts with.
func leadingName(line []byte) (name, rest []byte) {
	n := 0
	for n < len(line) && (isNameByte(line[n]) || line[n] == '$' || line[n] >= 0x80) {
		n++
	}
	return line[:n], line[n:]
}

// declared returns the name of the function, type or module that a line
// declares, or nil. It knows no language, only the shapes that most of them share.
func declared(line []byte, indent int, following []byte) []byte {
	rest := line
	for {
		word, after := leadingName(rest)
		spaced := len(after) > 1 && after[0] == ' '
		switch string(word) {
		case "":
			if !bytes.HasPrefix(rest, []byte("<")) || len(rest) == len(line) { // type parameters, after a modifier
				return nil
			}
		case "export", "default", "pub", "public", "private", "protected", "internal", "static", "final", "abstract", "sealed", "open",
			"override", "async", "unsafe", "extern", "inline", "declare", "data", "partial", "suspend", "local", "typedef":
			if string(word) == "pub" && bytes.HasPrefix(after, []byte("(")) {
				_, after, spaced = bytes.Cut(after, []byte(")"))
			}
			if spaced {
				rest = bytes.TrimLeft(after, " ")
				continue
			}
		case "func", "def", "defp", "fn", "fun", "function", "sub", "proc", "class", "struct", "enum", "union", "interface", "trait", "impl",
			"type", "module", "defmodule", "mod", "object", "protocol", "extension", "record", "message", "service":
			if name := nameAfterKeyword(word, after); name != nil {
				return name
			}
		case "const", "let", "var", "val":
			name, value := leadingName(bytes.TrimLeft(after, " "))
			if indent == 0 && len(name) > 0 && (bytes.Contains(value, []byte("=>")) || bytes.Contains(value, []byte("function")) || len(rest) < len(line)) {
				return name
			}
			if string(word) != "const" { // which may start a function's type in C
				return nil
			}
		case "CREATE", "create":
			return nameInCreate(after)
		case "namespace", "if", "else", "elif", "elsif", "for", "foreach", "while", "do", "switch", "select", "match", "case", "when", "try", "catch", "except",
			"with", "using", "lock", "return", "throw", "raise", "new", "await", "yield", "go", "defer", "assert", "import", "from", "synchronized":
			return nil
		}
		if indent == 0 && len(word) > 0 && bytes.HasPrefix(after, []byte(" :: ")) { // Haskell's signatures
			return word
		}
		return signatureName(rest, indent, len(rest) < len(line), following)
	}
}

// nameAfterKeyword returns the name in what follows a word such as "func" or "class".
func nameAfterKeyword(keyword, after []byte) []byte {
	if len(after) < 2 || after[0] != ' ' && after[0] != '<' && after[0] != '*' {
		return nil
	}
	after = bytes.TrimLeft(after, " *")
	// A receiver or type parameters may come first.
	if bytes.HasPrefix(after, []byte("(")) && string(keyword) == "func" {
		_, after, _ = bytes.Cut(after, []byte(") "))
	} else if bytes.HasPrefix(after, []byte("<")) {
		_, after, _ = bytes.Cut(after, []byte("> "))
	}
	if _, subject, found := bytes.Cut(after, []byte(" for ")); found && string(keyword) == "impl" {
		after = subject
	}
	name, rest := leadingName(after)
	for len(rest) > 1 && (rest[0] == '.' || rest[0] == ':' && rest[1] != ' ') && len(name) > 0 {
		name, rest = leadingName(bytes.TrimLeft(rest, ".:"))
	}
	// "struct stat st;" declares a variable, and prose ends with a full stop.
	isVariable := bytes.HasSuffix(rest, []byte(";")) && len(rest) > 1 && !bytes.ContainsAny(rest, "(=") || bytes.HasPrefix(rest, []byte(" *"))
	isProse := bytes.Count(rest, []byte(" ")) > 2 && !bytes.ContainsAny(rest, "({:=<")
	if len(name) == 0 || isVariable || isProse || bytes.HasSuffix(rest, []byte(".")) && !bytes.HasSuffix(rest, []byte("...")) {
		return nil
	}
	return name
}

// signatureName returns the name of a function that is declared with no keyword, as in C or Java.
func signatureName(line []byte, indent int, modified bool, following []byte) []byte {
	open := bytes.IndexByte(line, '(')
	if open <= 0 || indent > 8 || bytes.ContainsAny(line[:open], "=.\"'{}!|+") || bytes.Contains(line[:open], []byte("->")) {
		return nil
	}
	head := bytes.TrimRight(line[:open], " ")
	start := len(head)
	for start > 0 && isNameByte(head[start-1]) {
		start--
	}
	// A call that is given a function or a literal also ends with a brace.
	balanced := bytes.Count(line, []byte("(")) == bytes.Count(line, []byte(")"))
	last := line[len(line)-1]
	switch {
	case start == len(head) || bytes.HasSuffix(line, []byte("=> {")) || bytes.ContainsAny(line[open:], `"'`) && !modified:
		return nil
	case balanced && last == '{',
		balanced && last != ';' && bytes.HasPrefix(bytes.TrimLeft(firstLine(following), " \t"), []byte("{")),
		!balanced && (last == ',' || last == '(') && (modified || indent == 0 && start > 0):
		return head[start:]
	}
	return nil
}

// nameInCreate returns the name of the table, view or function in what follows SQL's CREATE.
func nameInCreate(after []byte) []byte {
	for word := range bytes.FieldsSeq(after) {
		switch string(bytes.ToLower(word)) {
		case "or", "replace", "table", "view", "materialized", "function", "procedure", "trigger", "type", "unique", "index", "if", "not", "exists":
			continue
		}
		word, _, _ = bytes.Cut(word, []byte("("))
		name, _ := leadingName(bytes.TrimLeft(word[bytes.LastIndexByte(word, '.')+1:], "`\"["))
		if len(name) > 0 && len(word) < len(after)-1 {
			return name
		}
		break
	}
	return nil
}

// declaredBlock returns the name of the section, or of the outer key, that a line of settings opens.
func declaredBlock(line []byte, indent int, _ []byte) []byte {
	const deepest = 4
	name, isKey := bytes.CutSuffix(line, []byte(":"))
	if indent == 0 && line[0] == '[' && line[len(line)-1] == ']' {
		name, isKey = bytes.Trim(line, "[]"), true
	}
	if !isKey || indent > deepest || len(name) == 0 || line[0] == '-' {
		return nil
	}
	return name
}
