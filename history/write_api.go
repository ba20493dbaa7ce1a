package history

import (
	"strconv"
	"time"

	"stepback/history/payload"
)

// EpochSeconds is a time as AWS's JSON protocol has it. The zero time is 0.
func EpochSeconds(t time.Time) float64 {
	if t.IsZero() {
		return 0
	}
	return float64(t.UnixMilli()) / 1000
}

// Wire is the event as GetExecutionHistory sends it, with or without the execution's data.
func (ev Event) Wire(withData bool) []byte {
	seconds := EpochSeconds(ev.Time)
	if ev.Time = (time.Time{}); !withData {
		ev.Payload = payload.Text{}
		if ev.Details != nil {
			bare := *ev.Details
			bare.Assigned, ev.Details = nil, &bare
		}
	}
	var e encoder
	e.event(&ev)
	text := append(e.Buf[:len(e.Buf)-len("}")], `,"timestamp":`...)
	return append(strconv.AppendFloat(text, seconds, 'f', -1, 64), '}')
}
