package extract

import (
	"fmt"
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
		"Subject: caf\xe9\n\n\x80 5":  "Subject: café\n\n€ 5\n",
		fmt.Sprintf(alternative, ""):  "# The whole of the message\n",
		fmt.Sprintf(alternative, "-"): "# The whole of the message\n",

		"Content-Type: text/plain; charset=us-ascii\n\né":     "é\n",
		"Content-Type: text/plain; charset=unheard-of\n\né":   "é\n",
		"Content-Type: text/plain; charset=utf-8\n\né\xff":    "é\uFFFD\n",
		"Content-Type: application/pkcs7-mime\n\nMIAG":        "<note: Its body is encrypted.>\n",
		"Content-Type: application/pdf; name=a.pdf\n\nreport": "<file a.pdf: report>\n",
		"Content-Type: a/b; name=c\n\n\x00\r\n\r":             "<file c: \x00\r\n\r>\n",
		"no headers here": damagedEnding,
	} {
		wantTranscript(t, emailType, []byte(message), want)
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

func FuzzEmail(f *testing.F) { fuzzTranscript(f, emailType, []byte(mixedEmail)) }
