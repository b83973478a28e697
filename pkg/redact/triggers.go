package redact

import "sync"

// A rule looks at the text around its trigger, which starts at i.
type rule func(m *masker, i int)

// triggers lists the strings near which a secret may stand.
var triggers = sync.OnceValue(func() *index {
	x := &index{list: make([]trigger, 1, 1400)}
	for i := range tokens {
		t := &tokens[i]
		x.add(t.prefix, func(m *masker, i int) { m.token(t, i) })
	}
	x.add(blockStart, whole("private key", privateKey))
	x.add(puttyStart, whole("private key", puttyKey))
	x.add("eyJ", (*masker).jwt)
	x.add("://", (*masker).urlPassword)
	x.add("@tcp(", (*masker).mysqlAddress)
	x.add("oracle:thin:", (*masker).oracleAddress)
	x.add("machine ", (*masker).netrcEntry)
	x.add("AUTH ", (*masker).authCommand)
	x.add(`AUTH" `, (*masker).authCommand)
	x.add(":5432:", (*masker).pgpassLine)
	x.add(":*:*:", (*masker).pgpassLine)
	x.add("Bearer ", (*masker).bearer)
	for _, word := range [...]string{"pass", "secret", "token", "credential", "salt", "auth", "cookie", "signature", "keys:", `keys"`, "mnemonic", "sessionid", "rootpw", "bindpw"} {
		x.addWord(word, (*masker).setting)
	}
	for _, word := range [...]string{"key", "pwd", "_pw", "psk"} {
		for _, next := range "_-.=: \t\"'\\>(*]" {
			x.addWord(word+string(next), (*masker).setting)
		}
	}
	for _, word := range [...]string{"password", "passwd", "passphrase", "secret", "api_key", "api key", "apikey", "_token"} {
		x.addWord(word+`"`, (*masker).arrayHeader)
		x.addWord(word, (*masker).tableHeader)
	}
	for _, word := range passwordAbroad {
		x.addWord(word, (*masker).tableHeader)
		x.addWord(word, (*masker).settingAbroad)
	}
	for _, s := range [...]string{"API Key", "API key", ",pwd", ";pwd", "\tpwd", ",pass", ";pass", "\tpass"} {
		x.add(s, (*masker).tableHeader)
	}
	for _, s := range [...]string{"sig=", "?code=", "&code="} {
		x.add(s, func(m *masker, i int) { m.setting(i + 1) })
	}
	for _, c := range commands {
		x.add(c.name, c.rule)
	}
	for _, c := range calls {
		x.add(c.name, c.rule)
	}
	for _, s := range [...]string{"--password-stdin", "chpasswd", "sudo -S"} {
		x.add(s, (*masker).echoed)
	}
	for _, s := range [...]string{"INSERT ", "insert in", "Insert in", "REPLACE INTO"} {
		x.add(s, (*masker).insert)
	}
	x.addWord("create table", (*masker).createTable)
	x.add("COPY ", (*masker).copyRows)
	x.add(" -u ", (*masker).userAndPassword)
	x.add("--user ", (*masker).userAndPassword)
	x.addWord("identified ", (*masker).identifiedBy)
	for _, s := range [...]string{": Secret", `"Secret"`} {
		x.add(s, (*masker).secretKind)
	}
	for _, s := range [...]string{"data:", "Data:", `data":`, `Data":`} {
		x.add(s, (*masker).secretData)
	}
	for _, s := range [...]string{"diff -", "--- a/", "+++ "} {
		x.add(s, (*masker).diffStart)
	}
	return x
})
