package intrinsic

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"stepback/history/lists"
	"stepback/history/payload"
)

// arrayUnique gives the elements as Java's new HashSet(elements) does: by bucket, and in a bucket by arrival.
func arrayUnique(in *invocation) payload.Value {
	type entry struct {
		bucket uint32
		value  payload.Value
	}
	items := in.array()
	buckets := uint32(1) << bits.Len(uint(max(len(items)*4/3+1, 16)-1))
	var entries []entry
	seen := map[string]bool{}
	for _, item := range items {
		if identity := string(appendIdentity(nil, item)); !seen[identity] {
			seen[identity] = true
			code := hashCode(item)
			entries = append(entries, entry{(code ^ code>>16) % buckets, item})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.bucket, b.bucket) })
	return payload.NewArray(lists.Map(entries, func(e entry) payload.Value { return e.value })...)
}

func isDouble(n payload.Number) bool { return strings.ContainsAny(string(n), ".eE") }

// appendIdentity writes the same text for values that Java calls equal. Key order does not count, and 1 is not 1.0.
func appendIdentity(text []byte, v payload.Value) []byte {
	switch v := v.(type) {
	case payload.Number:
		if isDouble(v) {
			return strconv.AppendFloat(text, v.Float64(), 'e', -1, 64)
		}
		if v == "-0" {
			return append(text, '0')
		}
	case *payload.Array:
		text = append(text, '[')
		for _, item := range v.Items() {
			text = append(appendIdentity(text, item), ',')
		}
		return append(text, ']')
	case *payload.Object:
		text = append(text, '{')
		byKey := func(a, b payload.Member) int { return cmp.Compare(a.Key, b.Key) }
		for _, m := range slices.SortedFunc(slices.Values(v.Members()), byKey) {
			text = append(appendIdentity(payload.Append(text, payload.String(m.Key)), m.Value), ',')
		}
		return append(text, '}')
	}
	return payload.Append(text, v)
}

// hashCode is that of the value as a Java String, Boolean, number, List or Map. For null it is 0.
func hashCode(v payload.Value) (code uint32) {
	switch v := v.(type) {
	case payload.String:
		for _, unit := range utf16.Encode([]rune(string(v))) {
			code = 31*code + uint32(unit)
		}
	case payload.Bool:
		if code = 1237; v {
			code = 1231
		}
	case payload.Number:
		code = numberHashCode(v)
	case *payload.Array:
		code = 1
		for _, item := range v.Items() {
			code = 31*code + hashCode(item)
		}
	case *payload.Object:
		for _, m := range v.Members() {
			code += hashCode(payload.String(m.Key)) ^ hashCode(m.Value)
		}
	}
	return code
}

// numberHashCode is that of a Double, or of the first of Integer, Long and BigInteger that holds the number.
func numberHashCode(n payload.Number) (code uint32) {
	folded := func(word uint64) uint32 { return uint32(word ^ word>>32) }
	if isDouble(n) {
		return folded(math.Float64bits(n.Float64()))
	}
	whole, _ := new(big.Int).SetString(string(n), 10)
	if long := whole.Int64(); whole.IsInt64() {
		if long == int64(int32(long)) {
			return uint32(long)
		}
		return folded(uint64(long))
	}
	for word := range slices.Chunk(whole.FillBytes(make([]byte, (whole.BitLen()+31)/32*4)), 4) {
		code = 31*code + binary.BigEndian.Uint32(word)
	}
	return code * uint32(whole.Sign())
}
