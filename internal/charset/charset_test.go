package charset

import (
	"fmt"
	"strings"
	"testing"
)

var tables = []struct{ encoding, text string }{
	{"windows-1252", "Name;Ort;Preis\nRenée;Köln;12,50 €\nJosé;Málaga;7,00 €\n"},
	{"windows-1252", "nombre,ciudad\nMuñoz,A Coruña\nIbáñez,León\n"},
	{"windows-1252", "id,nom\n1,Hélène\n2,Agnès\n3,François\n4,Crème brûlée\n"},
	{"windows-1252", "item,price\ntea,£4.50\ncake,£3.20\n"},
	{"windows-1252", "navn;by\nSøren;Århus\nÅse;Tromsø\n"},
	{"windows-1252", "nome;cidade\nJoão;São Paulo\nConceição;Maceió\n"},
	{"windows-1252", "It’s “quoted” – and 20°C\n"},
	{"windows-1252", "città,perché\nForlì,però\n"},
	{"windows-1252", "Größe;Straße\nMüller;München\n"},
	{"windows-1252", "id,name\n1,Peña\n"},
	{"windows-1252", "sensor,unit\na,µg/m³\nb,m²\n"},
	{"windows-1250", "imię;miasto;uwagi\nŁukasz;Łódź;zamówienie zostało wysłane w poniedziałek\nMałgorzata;Gdańsk;prosi o fakturę i szybką dostawę\nPaweł;Kraków;płatność przy odbiorze\n"},
	{"windows-1250", "jméno;město;poznámka\nJiří;Plzeň;objednávka byla odeslána ve středu\nŠárka;České Budějovice;prosí o fakturu a rychlé doručení\n"},
	{"windows-1251", "имя;город;заметка\nИван;Москва;заказ отправлен в понедельник\nОльга;Казань;просит прислать счёт\n"},
	{"iso-8859-7", "όνομα;πόλη;σημείωση\nΝίκος;Αθήνα;η παραγγελία στάλθηκε τη Δευτέρα και θα φτάσει αύριο\n"},
	{"windows-1254", "ad;şehir;not\nAyşe;İstanbul;sipariş pazartesi günü gönderildi ve yarın ulaşacak\nÇağrı;Muğla;faturayı bekliyor\n"},
	{"windows-1251", strings.Repeat("1041;Новосибирская область;the order is pending;12,50;https://example.com/orders\n", 40)},
	{"windows-1250", strings.Repeat("1041;Województwo świętokrzyskie;Łódź;the order is pending;https://example.com/orders\n", 40)},
	{"windows-1254", strings.Repeat("1041;Şanlıurfa;Kahramanmaraş;Eskişehir;the order is pending;https://example.com/orders\n", 40)},
	{"windows-1252", strings.Repeat("1041;Besançon;Peñíscola;Tromsø;Zürich;the order is pending;https://example.com/orders\n", 40)},
	{"shift_jis", "品名,備考\nりんご,青森県から届きました\nみかん,愛媛県の農家で育てています\n"},
	{"gb18030", "姓名,城市,备注\n张三,北京,订单已经在星期一发出\n李四,上海,请尽快开具发票\n"},
	{"gb18030", "姓名,城市\n张三,北京\n"},
	{"shift_jis", "ありがとう\n"},
	{"euc-kr", "이름,도시\n"},
	{"windows-1253", "Άννα;Αθήνα;η παραγγελία στάλθηκε τη Δευτέρα και θα φτάσει αύριο\n"},
	{"big5", "姓名,城市,備註\n張三,台北,訂單已經在星期一寄出\n李四,高雄,請盡快開立發票\n"},
	{"euc-kr", "이름,도시,비고\n김철수,서울,주문은 월요일에 발송되었습니다\n이영희,부산,영수증을 요청했습니다\n"},
}

func TestGuesses(t *testing.T) {
	for _, c := range tables {
		enc, _ := Lookup(c.encoding)
		raw, err := enc.NewEncoder().Bytes([]byte(c.text))
		if text, guessed := Text(raw, ""); err != nil || string(text) != c.text || guessed != c.encoding {
			t.Errorf("%s read as %s: %q, %v", c.encoding, guessed, text, err)
		}
	}
}

func TestMarksAndLabelsComeFirst(t *testing.T) {
	for _, c := range []struct{ raw, label, want, guessed string }{
		{"\xc4\xc1", "koi8-r", "да", ""},
		{"\xff\xfe\xe9\x00", "koi8-r", "é", ""},
		{"\ufeffé", "", "é", ""},
		{"é", "iso-8859-1", "é", ""},
		{"caf\xe9", "us-ascii", "café", "windows-1252"},
		{"caf\xe9", "utf-8", "café", "windows-1252"},
		{"é à \xff", "", "é à \ufffd", ""},
		{"a\x00b\x00c\x00d\x00", "", "abcd", "utf-16le"},
		{"\x00a\x00b\x00c\x00d", "utf-16", "abcd", ""},
		{"plain", "utf-16", "plain", ""},
		{"\x1b$B@A5a=q\x1b(B", "ISO-2022-JP", "請求書", ""},
	} {
		if text, guessed := Text([]byte(c.raw), c.label); string(text) != c.want || guessed != c.guessed {
			t.Errorf("%q as %q: got %q, guessed %q", c.raw, c.label, text, guessed)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\x00\xd8"), "shift_jis")
	f.Fuzz(func(t *testing.T, raw []byte, label string) {
		if text, _ := Text(raw, label); !IsText(text) {
			t.Errorf("got %q", text)
		}
	})
}

func ExampleText() {
	text, guessed := Text([]byte("Z\xfcrich"), "")
	fmt.Println(string(text), guessed)
	// Output: Zürich windows-1252
}
