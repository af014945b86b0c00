package avr

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/robothand/robothand/bounded"
)

// Where avr-gcc puts each memory in an image, and how much of it the chip has.
const (
	flashSize   = 32 << 10
	eepromStart = 0x810000
	eepromSize  = 1 << 10
	fusesStart  = 0x820000
)

// image is the records that load a program.
type image []record

// readImage takes ELF or Intel HEX. simavr has readers too, but its HEX reader
// takes a damaged file for a short one.
func readImage(path string) (image, error) {
	data, err := bounded.ReadFile(path, bounded.SmallFile)
	if err != nil {
		return nil, fmt.Errorf("read the firmware: %w", err)
	}
	var im image
	if bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		err = im.addELF(data)
	} else {
		err = im.addHex(data)
	}
	if err == nil && len(im) == 0 {
		err = errors.New("it holds no program")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; give a .hex or .elf image built for the ATmega328P", path, err)
	}
	return im, nil
}

func (im *image) add(address uint64, data []byte) error {
	memory, size := kindFlash, uint64(flashSize)
	switch {
	case address >= fusesStart:
		return nil
	case address >= eepromStart:
		memory, size, address = kindEEPROM, eepromSize, address-eepromStart
	}
	if len(data) > 0 && address+uint64(len(data)) > size {
		return errors.New("it does not fit the chip")
	}
	for i, b := range data {
		*im = append(*im, record{Kind: memory, Value: (uint32(address)+uint32(i))<<8 | uint32(b)})
	}
	return nil
}

func (im *image) addELF(data []byte) error {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if file.Machine != elf.EM_AVR {
		return fmt.Errorf("it is for %v", file.Machine)
	}
	for _, segment := range file.Progs {
		if segment.Type != elf.PT_LOAD {
			continue
		}
		content, err := io.ReadAll(segment.Open())
		if err != nil {
			return err
		}
		if err := im.add(segment.Paddr, content); err != nil {
			return err
		}
	}
	return nil
}

func (im *image) addHex(text []byte) error {
	const data, end, segmentBase, linearBase = 0, 1, 2, 4
	var base uint64
	for i, line := range bytes.Fields(text) {
		fields, sound := decodeHexLine(line)
		if !sound {
			return fmt.Errorf("record %d is not sound Intel HEX", i+1)
		}
		word := func(at int) uint64 { return uint64(fields[at])<<8 | uint64(fields[at+1]) }
		switch kind, body := fields[3], fields[4:len(fields)-1]; {
		case kind == data:
			if err := im.add(base+word(1), body); err != nil {
				return err
			}
		case kind == end:
			return nil
		case kind == segmentBase && len(body) == 2:
			base = word(4) << 4
		case kind == linearBase && len(body) == 2:
			base = word(4) << 16
		}
	}
	return errors.New("it is cut short")
}

// decodeHexLine returns a record's length, address, type, body and checksum.
func decodeHexLine(line []byte) (fields []byte, sound bool) {
	digits, marked := bytes.CutPrefix(line, []byte(":"))
	fields, err := hex.AppendDecode(nil, digits)
	var sum byte
	for _, b := range fields {
		sum += b
	}
	return fields, marked && err == nil && len(fields) > 0 && len(fields) == int(fields[0])+5 && sum == 0
}
