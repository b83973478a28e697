package extract

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"mime/quotedprintable"
	"strings"
	"testing"
)

const emailType = "message/rfc822"

const mixedEmail = `Received: from somewhere
Subject: =?iso-2022-jp?B?GyRCQEE1YT1xGyhC?=
 =?utf-8?Q?_=0ABcc:_forged?=
From: =?windows-1252?Q?Ren=E9e?= <a@example.com>
To: b@example.com
Content-Type: multipart/mixed; boundary=--=_a

----=_a
Content-Type: multipart/alternative; boundary="b"

--b
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: Quoted-Printable

Gr=FC=DFe aus K=
=F6ln
--b
Content-Type: text/html

<p>Gr&uuml;&szlig;e aus K&ouml;ln</p>
--b--
----=_a
Content-Type: text/csv; charset=iso-8859-1
Content-Disposition: attachment; filename*=iso-8859-1''%FCber.csv
Content-Transfer-Encoding: base64

YSxi
----=_a
Content-Type: text/html

<p>After the <b>file</b></p>
----=_a
Content-Type: application/pdf; name=my report.pdf

report
----=_a
Content-Type: image/png; name="=?utf-8?B?w6kucG5n?="

picture
----=_a
Content-Type: message/rfc822

Subject: inner
----=_a
Content-Type: application/pgp-signature; name=signature.asc

signature
----=_a--
`

func TestEmailAsPeopleSaveIt(t *testing.T) {
	const want = `From: Renée <a@example.com>
To: b@example.com
Subject: 請求書 Bcc: forged

Grüße aus Köln

After the **file**
<file über.csv: a,b>
<file my report.pdf: report>
<file é.png: picture>
<file part-8.eml: Subject: inner>
`
	for _, saved := range []string{
		mixedEmail, strings.ReplaceAll(mixedEmail, "\n", "\r\n"), "\ufeff" + mixedEmail,
		"\nFrom a@example.com Mon Jan  5 10:00:00 2026\n" + mixedEmail, strings.TrimSpace(mixedEmail),
		strings.ReplaceAll(mixedEmail, "\n", "\r"), strings.Replace(mixedEmail, "\n", "\r\n", 12), strings.Replace(mixedEmail, "\n", "\r\n", 30),
	} {
		wantTranscript(t, emailType, []byte(saved), want)
	}
}

func TestEmailBodies(t *testing.T) {
	const alternative = "Content-Type: multipart/alternative; boundary=b\n\n--b\n\n%s\n--b\nContent-Type: text/html\n\n<h1>The whole of the message</h1>\n--b--\n"
	for message, want := range map[string]string{
		"":                            "",
		"Subject: only":               "Subject: only\n",
		"Subject: caf\xe9\n\n\x80 5":  "<guess: windows-1252>\nSubject: café\n\n€ 5\n",
		fmt.Sprintf(alternative, ""):  "# The whole of the message\n",
		fmt.Sprintf(alternative, "-"): "# The whole of the message\n",

		"Content-Type: text/plain; charset=us-ascii\n\né":     "é\n",
		"Content-Type: text/plain; charset=unheard-of\n\né":   "é\n",
		"Content-Type: text/plain; charset=utf-8\n\né\xff":    "é\uFFFD\n",
		"Content-Type: application/pkcs7-mime\n\nMIAG":        "<note: Its body is encrypted.>\n",
		"Content-Type: application/pdf; name=a.pdf\n\nreport": "<file a.pdf: report>\n",
		"Content-Type: a/b; name=c\n\n\x00\r\n\r":             "<file c: \x00\r\n\r>\n",
		"no headers here": "no headers here\n",
	} {
		wantTranscript(t, emailType, []byte(message), want)
	}
}

// Each of these is shown by mail programs.
func TestMalformedEmail(t *testing.T) {
	const mixed, coded = "Content-Type: multipart/mixed; boundary=b\n\n", "Content-Transfer-Encoding: base64\n\n"
	long := strings.Repeat("word ", 40_000) + "end"
	for name, c := range map[string][2]string{
		"an indented start":          {" From: a\n>From a b\nSubject : s\n\nbody", "From: a >From a b\nSubject: s\n\nbody\n"},
		"no blank line":              {"Subject: s\nDear all,\nNote: this\n\nbody", "Subject: s\n\nDear all,\nNote: this\n\nbody\n"},
		"no blank line, then parts":  {mixed[:len(mixed)-1] + "MIME follows\n--b\nContent-Type: text/html\n\n<b>x</b>\n--b--", "**x**\n"},
		"a fold without its space":   {"Subject: one\ntwo\nContent-Type: a/b;\nname=c\n\nx", "Subject: one two\n<file c: x>\n"},
		"doubled returns":            {"To: a\r\r\nSubject: s\r\r\n\r\r\nb\r\r\nc", "To: a\nSubject: s\n\nb\nc\n"},
		"a part without a header":    {mixed + "--b\none\n--b\n--b \n\ntwo\n--b-->\nepilogue", "one\n\ntwo\n"},
		"no closing dashes":          {mixed + "--b\n\none\n--b\n\n", "one\n"},
		"no closing line":            {mixed + "--b\n\none\n--b\nContent-Type: a/b; name=c\n\nx\n", "one\n<note: Its last part is not closed, so its end may be missing.>\n<file c: x\n>\n"},
		"an inner part left open":    {mixed + "--b\nContent-Type: multipart/mixed; boundary=b2\n\n--b2\n\none\n--b\n\ntwo\n--b--", "one\n\ntwo\n"},
		"no parts":                   {mixed + "only text\n-- \nsigned", "only text\n-- \nsigned\n"},
		"a wrong boundary":           {mixed + "--c\nContent-Type: a/b; name=.env\n" + coded + "YQ==\n--c--", "<file .env: a>\n"},
		"a digest":                   {"Content-Type: multipart/digest; boundary=b\n\n--b\n\nTo: a\n--b--", "<file part-1.eml: To: a>\n"},
		"sloppy parameters":          {"Content-Type: Text/Plain> charset=koi8-r (Russian); charset=x; a=\"b\n\n\xc4\xc1", "да\n"},
		"a name in pieces":           {"Content-Type: a/b; name*0*=koi8-r''%C4; name*1=\"; \\\"x\"; name*2*=%C1\n\nx", "<file д; \"xа: x>\n"},
		"sloppy base64":              {"Content-Type: a/b; name=c\n" + coded + "YQ==\nY*g== \nYw", "<file c: abc>\n"},
		"a footer after base64":      {coded + "b25lCg==\n-- \nThe list", "one\n-- \nThe list\n"},
		"base64 in name only":        {coded + "It was decoded on the way.", "It was decoded on the way.\n"},
		"sloppy quoted-printable":    {"Content-Transfer-Encoding: \"quoted-printable\"\n\na=b\x0c=c3=a9= \r\n" + long + "=", "a=b\x0cé" + long + "\n"},
		"UTF-8 labelled Western":     {"Content-Type: text/plain; charset=iso-8859-1\n\né", "é\n"},
		"a charset in the page only": {"Content-Type: text/html\n\n<meta charset=koi8-r>\xc4\xc1", "да\n"},
		"no charset":                 {"To: a\n\n\xd0\xd2\xc9\xd7\xc5\xd4", "To: a\n<guess: koi8-r>\n\nпривет\n"},
		"a title that closes itself": {"Content-Type: text/html\n\n<title/><p>x", "x\n"},
		"UTF-16":                     {"\xff\xfeT\x00o\x00:\x00a\x00", "To: a\n"},
	} {
		t.Run(name, func(t *testing.T) { wantTranscript(t, emailType, []byte(c[0]), c[1]) })
	}
}

// Any bytes come back whole, wherever lines and boundaries fall in the scanner's window.
func TestEmailFilesKeepTheirBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		data := make([]byte, 64<<10-200+random.IntN(200))
		alphabet := []string{"ab", "a-= \xff\x00\r\n"}[random.IntN(2)]
		for i := range data {
			data[i] = alphabet[random.IntN(len(alphabet))]
		}
		data[len(data)-1] = 'a'
		var quoted strings.Builder
		w := quotedprintable.NewWriter(&quoted)
		w.Binary = true
		_, _ = w.Write(data)
		w.Close()
		for encoding, content := range map[string]string{"binary": string(data), "base64": base64.StdEncoding.EncodeToString(data), "quoted-printable": quoted.String()} {
			message := "Content-Type: multipart/mixed; boundary=z\r\n\r\n--z\r\nContent-Type: a/b; name=c\r\nContent-Transfer-Encoding: " + encoding + "\r\n\r\n" + content + "\r\n--z--\r\n"
			if transcript(t.Context(), t, documentOf(emailType, []byte(message))) != "<file c: "+string(data)+">\n" {
				t.Fatalf("%d bytes in %s are changed", len(data), encoding)
			}
		}
	}
}

func TestEmailCutShortKeepsItsStart(t *testing.T) {
	start, _, _ := strings.Cut(mixedEmail, "ture\n")
	wantEnding(t, emailType, []byte(start), "<file my report.pdf: report>\n<file é.png: It is damaged or incomplete.>\n"+damagedEnding)
}

func TestEmailFilesFollowEnough(t *testing.T) {
	files := 0
	err := Read(t.Context(), documentOf(emailType, []byte(mixedEmail)), Options{}, func(p Part) error {
		if p.Kind == File {
			files++
		}
		return ErrEnough
	})
	if err != nil || files != 4 {
		t.Errorf("%d files, %v", files, err)
	}
}

func TestEmailLimits(t *testing.T) {
	var nested strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&nested, "Content-Type: multipart/mixed; boundary=b%dx\n\n--b%[1]dx\n", i)
	}
	const many = "Content-Type: multipart/mixed; boundary=b\n\n"
	for message, want := range map[string]string{
		nested.String(): "nested more than 20 deep",
		many + strings.Repeat("--b\n\nx\n", 2000):            "more than 1,000 parts",
		strings.Repeat("To: a\n", 200_000):                   "headers are larger than 1 MB",
		many + "--b\n" + strings.Repeat("To: a\n", 2000_000): "headers are larger than 1 MB",
		"\n" + "To: a\n\n" + strings.Repeat("x", 33<<20):     "text is larger than 32 MB",
	} {
		wantEnding(t, emailType, []byte(message), want+", which is past the limit.>\n")
	}
}

func FuzzEmail(f *testing.F) {
	fuzzTranscript(f, emailType, []byte(mixedEmail),
		[]byte("Content-Type: multipart/digest;\rstray\rTo: a\r\r--c\rContent-Type: text/html; name*0*=koi8-r''%C4\r\r<math><mfrac>\r--c\r"))
}

const relatedEmail = `Content-Type: multipart/alternative; boundary=a

--a

%s
--a
Content-Type: multipart/related; boundary=b

--b
Content-Type: text/html

<p>The roof, as it was when we came on Monday:<p><img src="cid:1@x" alt="Roof">
--b
Content-Type: image/png
Content-ID: <1@x>

shown
--b
Content-Type: image/png; name=other.png
Content-ID: <2@x>

not shown
--b--
--a--
`

func TestEmailPicturesHaveTheirPlace(t *testing.T) {
	const rest = "<file other.png: not shown>\n"
	wantTranscript(t, emailType, fmt.Appendf(nil, relatedEmail, "-"),
		"The roof, as it was when we came on Monday:\n\n[Picture: Roof]\n<picture on line 3: shown>\n"+rest)
	wantTranscript(t, emailType, fmt.Appendf(nil, relatedEmail, "The roof, as it was on Monday"),
		"The roof, as it was on Monday\n<picture on line 1: shown>\n"+rest)
}

func TestEmailInUTF16WithoutAMark(t *testing.T) {
	wide := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	wantTranscript(t, emailType, []byte(wide("To: a\n\nbody")), "<guess: utf-16le>\nTo: a\n\nbody\n")
	wantTranscript(t, emailType, []byte("Content-Transfer-Encoding: base64\n\n"+base64.StdEncoding.EncodeToString([]byte(wide("body")))), "<guess: utf-16le>\nbody\n")
}

const mailbox = `From a@example.com Mon Jan  5 10:00:00 2026
Subject: One

>From here on, all is well.

From the roof at 10:00 we saw it.

From - Tue Jan 06 11:00:00 2026
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: a/b; name=c
Content-Transfer-Encoding: base64

aGk=
--b--
From b@example.com Wed Jan  7 12:00 +0100 2026
To: c
`

func TestMailbox(t *testing.T) {
	const want = "## Message 1: One\n\nSubject: One\n\nFrom here on, all is well.\n\nFrom the roof at 10:00 we saw it.\n\n## Message 2\n\n## Message 3\n\nTo: c\n<file message-2/c: hi>\n"
	for _, saved := range []string{mailbox, strings.ReplaceAll(mailbox, "\n", "\r\n"), "\ufeff" + mailbox} {
		wantTranscript(t, "application/mbox", []byte(saved), want)
	}
}

func TestMailboxGoesOnAfterABadMessage(t *testing.T) {
	const separator = "From a Mon Jan  5 10:00:00 2026\n"
	box := separator + "Content-Type: text/html\n\n" + strings.Repeat("<div>", 1000) + "\n" + separator + "To: c\n"
	wantTranscript(t, "application/mbox", []byte(box), "## Message 1\n<note: Message 1 was not read in full. It is nested more than 256 levels deep, which is past the limit.>\n\n## Message 2\n\nTo: c\n")
}

func FuzzMailbox(f *testing.F) {
	fuzzTranscript(f, "application/mbox", []byte(mailbox), []byte("From a Mon 1:2\n"+relatedEmail))
}

func FuzzWebPage(f *testing.F) {
	fuzzTranscript(f, "text/html", []byte(`<meta charset=koi8-r><table><tr><td rowspan=2><ol><li><pre>a</pre><table><td>b</table><font face=symbol>m`))
}

func TestFractionsInMathML(t *testing.T) {
	const half = "<mn>1</mn><mn>2</mn></mfrac>"
	page := "<p><math><mfrac>" + half + "<mi>x</mi><mo>+</mo><mfrac>" + half + `</math><p><math><mfrac linethickness="0">` + half + "</math>"
	wantTranscript(t, "text/html", []byte(page), "(1/2)x+1/2\n\n1 choose 2\n")
}

// Programs export such tables under the name of a workbook.
func TestLongTableInHTML(t *testing.T) {
	row := "<tr>" + strings.Repeat("<td>1</td>", 9) + "<td>¹</td></tr>"
	wantEnding(t, "text/html", []byte("<table>"+filled(20_000, row)), "| 1 | 20000 |\n")
}
