# Reads {"grams": N} on stdin, and prints a quote.
grams=$(tr -cd '0-9')
echo "weighing ${grams:=0} g" >&2
if [ "$grams" -gt 20000 ]; then
	echo '{"errorType": "Parcel.TooHeavy", "errorMessage": "The limit is 20 kg"}'
	exit 1
fi
echo "{\"carrier\": \"post\", \"cents\": $((450 + grams / 10))}"
