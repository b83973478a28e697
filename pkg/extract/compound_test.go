package extract

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha1"
	"crypto/sha512"
	"crypto/subtle"
	"encoding/base64"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/raw"
)

const compoundType = "application/x-ole-storage"

type (
	u8  = uint8
	u32 = uint32
	// wideText is text that pack writes in two bytes a character.
	wideText string
)

// pack lays values end to end, in little-endian order. An int takes two bytes.
func pack(values ...any) []byte {
	var data []byte
	for _, value := range values {
		switch v := value.(type) {
		case int:
			data = binary.LittleEndian.AppendUint16(data, uint16(v))
		case string:
			data = append(data, v...)
		case wideText:
			data = append(data, raw.ToUTF16(string(v))...)
		default:
			var err error
			data, err = binary.Append(data, binary.LittleEndian, v)
			if err != nil {
				panic(err)
			}
		}
	}
	return data
}

func zeros(n int) []byte { return make([]byte, n) }

func stream(name string, values ...any) cfb.Node { return cfb.Node{Name: name, Data: pack(values...)} }

func storage(name string, children ...cfb.Node) cfb.Node {
	return cfb.Node{Name: name, Children: children}
}

func compound(entries ...cfb.Node) []byte {
	file, err := storage("", entries...).Build()
	if err != nil {
		panic(err)
	}
	return file
}

// packaged is an object that wraps a file, as Windows' Packager makes it.
func packaged(name, content string) []byte {
	return pack(2, name+"\x00", `C:\Users\`+name+"\x00", 0, 3, u32(1), "\x00", u32(len(content)), content)
}

func compoundSamples() map[string][]byte {
	return map[string][]byte{
		"xls": compound(sampleWorkbook()...), "doc": compound(sampleDocument().streams()...),
		"ppt": compound(sampleDeck()...), "msg": compound(sampleMessage()...),
	}
}

func TestBinaryOriginalsNeverTravel(t *testing.T) {
	files := []Document{documentOf("text/rtf", []byte(`{\rtf1 Hello}`)), documentOf(xlsbType, sampleXLSB(t))}
	for _, data := range compoundSamples() {
		files = append(files, documentOf(compoundType, data))
	}
	for _, file := range files {
		first := true
		err := Read(t.Context(), file, Options{}, func(p Part) error {
			if first && p.Kind != Unshown {
				t.Errorf("%s starts with a part of kind %d", file.Type, p.Kind)
			}
			first = false
			return nil
		})
		if err != nil || first {
			t.Errorf("%s: no parts, or %v", file.Type, err)
		}
	}
}

func TestCompoundFileThatIsCutOffSaysSo(t *testing.T) {
	for name, data := range compoundSamples() {
		whole := transcript(t.Context(), t, documentOf(compoundType, data))
		for size := 0; size < len(data); size += 509 {
			got := transcript(t.Context(), t, documentOf(compoundType, data[:size]))
			if got != whole && !strings.Contains(got, "damaged") {
				t.Errorf("%s cut at %d gives %q", name, size, got)
			}
		}
	}
}

func TestStreamThatIsCutOffSaysSo(t *testing.T) {
	for _, streams := range [][]cfb.Node{sampleWorkbook(), sampleDocument().streams(), sampleDeck()} {
		data := streams[0].Data
		whole := transcript(t.Context(), t, documentOf(compoundType, compound(streams...)))
		for size := 1; size < len(data); size += len(data)/100 + 1 {
			streams[0].Data = data[:size]
			got := transcript(t.Context(), t, documentOf(compoundType, compound(streams...)))
			if got != whole && !strings.HasSuffix(got, damagedEnding) || strings.Contains(got, "SECRET") {
				t.Errorf("%s cut at %d gives %q", streams[0].Name, size, got)
			}
		}
	}
}

func TestCompoundFileThatLoopsIsDamaged(t *testing.T) {
	const sector = 4096
	var rows []byte
	for row := range 2000 {
		rows = append(rows, numberCell(row, 0, 0, 1)...)
	}
	file := compound(workbookOf(nil, testSheet{name: "S", records: rows}))
	header := raw.Bytes(file)

	chain := slices.Clone(file)
	copy(chain[(header.U32(76)+1)*sector+4*2:], pack(u32(1)))
	wantEnding(t, compoundType, chain, damagedEnding)

	siblings := slices.Clone(file)
	copy(siblings[(header.U32(48)+1)*sector+128+68:], pack(u32(1)))
	wantEnding(t, compoundType, siblings, damagedEnding)
}

func TestCompoundFileThatEndsInItsFirstEntryIsDamaged(t *testing.T) {
	file := compound(stream("Workbook", 1))
	header := raw.Bytes(file)
	// The directory moves to the end, where it is cut off.
	directory := header.Slice((header.U32(48)+1)*4096, 100)
	copy(file[48:], pack(u32(len(file)/4096-1)))
	wantTranscript(t, compoundType, pack(file, []byte(directory)), damagedEnding)
}

func TestStreamsMayShareSectors(t *testing.T) {
	text := strings.Repeat("long ", 1000)
	file := compound(workbookOf(nil, testSheet{name: "S", records: textCell(0, 0, text)}))
	// The empty mini stream now starts where the workbook does, as PHP's writers have it.
	copy(file[(raw.Bytes(file).U32(48)+1)*4096+116:], pack(u32(0)))
	wantEnding(t, compoundType, file, text+"\n")
}

func TestCompoundFileKeepsItsStreams(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var nodes []cfb.Node
	for i, size := range []int{0, 1, 63, 64, 65, 4095, 4096, 4097, 70_000, 5 << 20} {
		data := make([]byte, size)
		for j := range data {
			data[j] = byte(random.Uint32())
		}
		nodes = append(nodes, cfb.Node{Name: fmt.Sprint("stream ", i), Data: data})
	}
	open := func(file []byte) *cfb.Entry {
		root, err := cfb.Open(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			t.Fatal(err)
		}
		return root
	}
	exported, err := open(compound(storage("inner", nodes...))).Child("INNER").Export()
	if err != nil {
		t.Fatal(err)
	}
	root := open(exported)
	for _, node := range nodes {
		at := random.IntN(len(node.Data) + 1)
		got, err := root.Child(node.Name).Open().Slice(at, len(node.Data)-at)
		if err != nil || !bytes.Equal(got, node.Data[at:]) {
			t.Errorf("%s differs from byte %d on: %v", node.Name, at, err)
		}
	}
}

// encryptPackage encrypts a zip as Office 2013 does.
func encryptPackage(zip []byte, password string) []byte {
	hash := func(values ...any) []byte {
		sum := sha512.Sum512(pack(values...))
		return sum[:]
	}
	encrypt := func(key, iv, data []byte) []byte {
		data = append(slices.Clone(data), zeros(-len(data)&15)...)
		block, _ := aes.NewCipher(key[:32])
		cipher.NewCBCEncrypter(block, iv[:16]).CryptBlocks(data, data)
		return data
	}
	salt, key, verifier := hash("salt")[:16], hash("key")[:32], hash("verifier")[:16]
	spun := hash(u32(0), hash(salt, wideText(password)))
	lock := func(purpose string, data []byte) string {
		return base64.StdEncoding.EncodeToString(encrypt(hash(spun, purpose), salt, data))
	}
	common := `keyBits="256" hashAlgorithm="SHA512" saltValue="` + base64.StdEncoding.EncodeToString(salt) + `"`
	info := fmt.Sprintf(`<encryption><keyData %s/><keyEncryptors><keyEncryptor><p:encryptedKey %[1]s spinCount="1" encryptedVerifierHashInput=%q `+
		`encryptedVerifierHashValue=%q encryptedKeyValue=%q/></keyEncryptor></keyEncryptors></encryption>`, common,
		lock("\xfe\xa7\xd2\x76\x3b\x4b\x9e\x79", verifier), lock("\xd7\xaa\x0f\x6d\x30\x61\x34\x4e", hash(verifier)), lock("\x14\x6e\x0b\xe7\xab\xac\xd0\xd6", key))
	data := pack(uint64(len(zip)))
	for i, segment := range slices.Collect(slices.Chunk(zip, 4096)) {
		data = append(data, encrypt(key, hash(salt, u32(i)), segment)...)
	}
	return compound(stream("EncryptionInfo", 4, 4, u32(0x40), info), stream("EncryptedPackage", data))
}

func TestPackageWithExcelsDefaultPasswordOpens(t *testing.T) {
	text := strings.Repeat("long ", 2000)
	zip := xlsxOf(`<row><c t="inlineStr"><is><t>`+text+`</t></is></c></row>`).pack(t, 0)
	for _, encrypt := range []func([]byte, string) []byte{encryptPackage, encryptPackage2007} {
		wantEnding(t, compoundType, encrypt(zip, "VelvetSweatshop"), text+"\n")
		wantTranscript(t, compoundType, encrypt(zip, "another"), lockedEnding)
	}
}

// encryptPackage2007 encrypts a zip as Office 2007 does.
func encryptPackage2007(zip []byte, password string) []byte {
	hash := func(data ...[]byte) []byte {
		sum := sha1.Sum(slices.Concat(data...))
		return sum[:]
	}
	salt, verifier := hash([]byte("salt"))[:16], hash([]byte("verifier"))[:16]
	spun := hash(salt, raw.ToUTF16(password))
	for i := range u32(50_000) {
		spun = hash(binary.LittleEndian.AppendUint32(nil, i), spun)
	}
	padded := bytes.Repeat([]byte{0x36}, 64)
	subtle.XORBytes(padded, padded, hash(spun, zeros(4)))
	block, _ := aes.NewCipher(hash(padded)[:16])
	encrypt := func(data []byte) []byte {
		data = pack(data, zeros(-len(data)&15))
		for part := range slices.Chunk(data, 16) {
			block.Encrypt(part, part)
		}
		return data
	}
	header := pack(u32(0x24), u32(0), u32(0x660E), u32(0x8004), u32(128), zeros(12))
	info := pack(3, 2, u32(0x24), u32(len(header)), header, u32(16), salt, encrypt(verifier), u32(20), encrypt(hash(verifier)))
	return compound(stream("EncryptionInfo", info), stream("EncryptedPackage", uint64(len(zip)), encrypt(zip)))
}

const lockedEnding = "<error: It needs a password.>\n"

func TestFormatsTooOldSayHowToSave(t *testing.T) {
	wantEnding(t, "application/msword", []byte("\xdb\xa5\x2d\x00\x00\x00\x09\x04"), "Save it as .docx and attach that.>\n")
	wantEnding(t, compoundType, compound(stream("PP40", 1)), "Save it as .pptx and attach that.>\n")
	wantEnding(t, compoundType, compound(stream("VisioDocument", 1)), "Export it as a PDF and attach that.>\n")
}

// fuzzStreams changes one stream of a sample at a time, so that the fuzzer spends its
// time past the compound file's tables.
func fuzzStreams(f *testing.F, samples ...[]cfb.Node) {
	minimizeBriefly(f)
	var streams []*cfb.Node
	var owners [][]cfb.Node
	var collect func(sample, nodes []cfb.Node)
	collect = func(sample, nodes []cfb.Node) {
		for i := range nodes {
			if len(nodes[i].Children) == 0 {
				f.Add(u8(len(streams)), nodes[i].Data)
				streams, owners = append(streams, &nodes[i]), append(owners, sample)
			}
			collect(sample, nodes[i].Children)
		}
	}
	for _, sample := range samples {
		collect(sample, sample)
	}
	f.Fuzz(func(t *testing.T, which u8, data []byte) {
		i := int(which) % len(streams)
		before := streams[i].Data
		streams[i].Data = data
		file := compound(owners[i]...)
		streams[i].Data = before
		transcript(t.Context(), t, documentOf(compoundType, file))
	})
}

// minimizeBriefly keeps the fuzzer fuzzing. By default it spends up to a minute shortening
// each new input that it keeps, and these have thousands of bytes at fixed offsets.
func minimizeBriefly(f *testing.F) {
	if err := flag.Set("test.fuzzminimizetime", "5x"); err != nil {
		f.Fatal(err)
	}
}

func FuzzCompoundFile(f *testing.F) {
	minimizeBriefly(f)
	fuzzTranscript(f, compoundType, compound(sampleMessage()...), compound(sampleWorkbook()...))
}

func FuzzEncryptedPackage(f *testing.F) {
	file := encryptPackage(xlsxOf(`<row><c><v>1</v></c></row>`).pack(f, 0), "VelvetSweatshop")
	root, err := cfb.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		f.Fatal(err)
	}
	var agile []cfb.Node
	for _, entry := range root.Children {
		data, _ := entry.Open().Bytes()
		agile = append(agile, stream(entry.Name, data))
	}
	standard := stream("EncryptionInfo", 3, 2, u32(0x24), u32(32), zeros(16), u32(128), zeros(12), u32(16), zeros(32), u32(20), zeros(32))
	fuzzStreams(f, agile, []cfb.Node{standard, stream("EncryptedPackage", zeros(24))})
}
