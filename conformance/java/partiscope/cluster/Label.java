package partiscope.cluster;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.Record;

/** Who sent a record, and as which of theirs. It travels in a header, because a tombstone has no value. */
record Label(String source, long number) {
    static Label of(Record record) {
        Header header = record.headers()[0];
        return new Label(header.key(), Long.parseLong(new String(header.value(), StandardCharsets.UTF_8)));
    }

    List<Header> headers() {
        return List.of(new RecordHeader(source, String.valueOf(number).getBytes(StandardCharsets.UTF_8)));
    }
}
