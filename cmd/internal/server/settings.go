package server

import (
	"cmp"
	"slices"
)

// The settings in this file are checked, stored and given back. None has any effect.

type logging struct {
	Level        string `json:"level"`
	IncludeData  bool   `json:"includeExecutionData"`
	Destinations []struct {
		Group struct {
			ARN string `json:"logGroupArn"`
		} `json:"cloudWatchLogsLogGroup"`
	} `json:"destinations,omitempty"`
}

type tracing struct {
	Enabled bool `json:"enabled"`
}

type encryption struct {
	Type         string `json:"type"`
	Key          string `json:"kmsKeyId,omitzero"`
	ReuseSeconds int    `json:"kmsDataKeyReusePeriodSeconds,omitzero"`
}

const awsOwnedKey, customerKey = "AWS_OWNED_KEY", "CUSTOMER_MANAGED_KMS_KEY"

// Settings are a machine's. In a request, each may be absent.
type Settings struct {
	Logging    *logging    `json:"loggingConfiguration"`
	Tracing    *tracing    `json:"tracingConfiguration"`
	Encryption *encryption `json:"encryptionConfiguration,omitzero"`
}

// over takes what is absent from old, or else from AWS's defaults.
func (s Settings) over(old Settings) Settings {
	log := *cmp.Or(s.Logging, old.Logging, &logging{})
	log.Level = cmp.Or(log.Level, "OFF")
	return Settings{&log, cmp.Or(s.Tracing, old.Tracing, &tracing{}), cmp.Or(s.Encryption, old.Encryption).orDefault()}
}

func (s Settings) equal(other Settings) bool {
	a, b := s.over(Settings{}), other.over(Settings{})
	return a.Logging.Level == b.Logging.Level && a.Logging.IncludeData == b.Logging.IncludeData &&
		slices.Equal(a.Logging.Destinations, b.Logging.Destinations) && *a.Tracing == *b.Tracing && *a.Encryption == *b.Encryption
}

func (s Settings) check() error {
	log := s.over(Settings{}).Logging
	if err := checkEnum("loggingConfiguration.level", log.Level, "ALL", "ERROR", "FATAL", "OFF"); err != nil {
		return err
	}
	if n := len(log.Destinations); n > 1 || n == 0 && log.Level != "OFF" {
		return refuse("InvalidLoggingConfiguration", "Invalid Logging Configuration: Must specify exactly one Log Destination.")
	}
	return s.Encryption.check()
}

func (e *encryption) orDefault() *encryption {
	const usualReuse = 300
	full := *cmp.Or(e, &encryption{Type: awsOwnedKey})
	if full.Type == customerKey {
		full.ReuseSeconds = cmp.Or(full.ReuseSeconds, usualReuse)
	}
	return &full
}

func (e *encryption) check() error {
	switch e = e.orDefault(); {
	case e.Type != awsOwnedKey && e.Type != customerKey:
		return checkEnum("encryptionConfiguration.type", cmp.Or(e.Type, "absent"), awsOwnedKey, customerKey)
	case (e.Type == customerKey) != (e.Key != ""), e.Type == awsOwnedKey && e.ReuseSeconds != 0:
		return refuse("InvalidEncryptionConfiguration", "Invalid Encryption Configuration: a key must be given with %s, and only with that.", customerKey)
	case e.Type == customerKey:
		return checkRange("encryptionConfiguration.kmsDataKeyReusePeriodSeconds", &e.ReuseSeconds, 60, 900)
	}
	return nil
}

// Included is the member that asks for a description without its data.
type Included struct {
	IncludedData string `json:"includedData"`
}

func (i Included) check() error {
	return checkEnum("includedData", i.IncludedData, "ALL_DATA", "METADATA_ONLY")
}

func (i Included) withData() bool { return i.IncludedData != "METADATA_ONLY" }
