package xls

import (
	"crypto/rc4"
	"io"

	"conch.example/conch.git/pkg/extract/internal/cfb"
	"conch.example/conch.git/pkg/extract/internal/officecrypto"
	"conch.example/conch.git/pkg/extract/internal/raw"
)

// The types of record. One that changed with the versions has the version's number
// after its name.
const (
	recInteger2      = 0x0002
	recNumber2       = 0x0003
	recLabel2        = 0x0004
	recBoolErr2      = 0x0005
	recFormula       = 0x0006
	recString2       = 0x0007
	recBOF2          = 0x0009
	recEOF           = 0x000A
	recHeader        = 0x0014
	recFooter        = 0x0015
	recReferences    = 0x0017
	recName          = 0x0018
	recNote          = 0x001C
	recFormat2       = 0x001E
	recArray2        = 0x0021
	recDate1904      = 0x0022
	recColumnWidth2  = 0x0024
	recFilePass      = 0x002F
	recFont          = 0x0031
	recContinue      = 0x003C
	recCodePage      = 0x0042
	recXF2           = 0x0043
	recCellStyle2    = 0x0044
	recWriter        = 0x005C
	recObj           = 0x005D
	recColInfo       = 0x007D
	recBoundSheet    = 0x0085
	recFilterMode    = 0x009B
	recMulRK         = 0x00BD
	recRString       = 0x00D6
	recXF            = 0x00E0
	recDrawingGroup  = 0x00EB
	recDrawing       = 0x00EC
	recSST           = 0x00FC
	recLabelSST      = 0x00FD
	recViewBegin     = 0x01AA
	recViewEnd       = 0x01AB
	recLinkedBook    = 0x01AE
	recTxO           = 0x01B6
	recHLink         = 0x01B8
	recEngine        = 0x01C1
	recNumber        = 0x0203
	recLabel         = 0x0204
	recBoolErr       = 0x0205
	recFormula3      = 0x0206
	recString        = 0x0207
	recRow           = 0x0208
	recBOF3          = 0x0209
	recIndex         = 0x020B
	recArray         = 0x0221
	recFont3         = 0x0231
	recTable         = 0x0236
	recXF3           = 0x0243
	recRK            = 0x027E
	recFormula4      = 0x0406
	recBOF4          = 0x0409
	recFormat        = 0x041E
	recXF4           = 0x0443
	recSharedFormula = 0x04BC
	recBOF           = 0x0809
	recMoreMargins   = 0x089C
	recSeries        = 0x1003
	recSeriesText    = 0x100D
	recChartText     = 0x1025
	recObjectLink    = 0x1027
)

const headerSize = 4

// records reads a stream's records through a window, so that a sheet of any size
// takes the same memory.
type records struct {
	window cfb.Window
	// The current record. Its data is valid until the next one is read.
	id   int
	data raw.Bytes
	at   int64
	err  error

	next    int64
	decrypt func(data []byte, at int64)
	plain   []byte
}

// scan reads the next record. Every part of a workbook ends with a record that
// says so, which makes the stream's end a failure.
func (r *records) scan() bool {
	header := r.window.At(r.next, headerSize)
	id, size := header.U16(0), header.U16(2)
	record := r.window.At(r.next, headerSize+size)
	if record == nil {
		r.id, r.data, r.err = 0, nil, io.ErrUnexpectedEOF
		return false
	}
	r.id, r.data, r.at = id, record[headerSize:], r.next
	r.next += int64(len(record))
	if r.decrypt != nil && !isBOF(id) {
		r.plain = append(r.plain[:0], r.data...)
		r.decrypt(r.plain, r.at+headerSize)
		if id == recBoundSheet {
			// A sheet's offset is not encrypted.
			copy(r.plain, r.data.Slice(0, 4))
		}
		r.data = r.plain
	}
	return true
}

// scanIf reads the next record if it has this type. Either way, the current
// record's data is no longer valid.
func (r *records) scanIf(id int) bool {
	return r.window.At(r.next, headerSize).U16(0) == id && r.scan()
}

func isBOF(id int) bool { return id == recBOF || id == recBOF2 || id == recBOF3 || id == recBOF4 }

// unlock tries Excel's default password on the current record, a FilePass.
func (r *records) unlock(version int) error {
	fields := r.data
	if version == biff8 {
		fields = r.data.From(2)
	}
	if version == biff8 && r.data.U16(0) != 0 {
		blocks, err := officecrypto.OpenRC4(fields, officecrypto.ExcelPassword)
		r.decrypt = (&keyStream{blocks: blocks}).decrypt
		return err
	}
	key, err := officecrypto.OpenXOR(fields.U16(0), fields.U16(2), officecrypto.ExcelPassword)
	r.decrypt = func(data []byte, at int64) { key.Decrypt(data, int(at%16)+len(data)) }
	return err
}

// A keyStream runs along the whole stream, and starts anew at each block.
type keyStream struct {
	blocks officecrypto.RC4
	cipher *rc4.Cipher
	block  int64
	key    [1024]byte
}

func (k *keyStream) decrypt(data []byte, at int64) {
	size := int64(len(k.key))
	for i := range data {
		block := (at + int64(i)) / size
		if k.cipher == nil || block != k.block {
			k.cipher, k.block = k.blocks(int(block)), block
			clear(k.key[:])
			k.cipher.XORKeyStream(k.key[:], k.key[:])
		}
		data[i] ^= k.key[(at+int64(i))%size]
	}
}
