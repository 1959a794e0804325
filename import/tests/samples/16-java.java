class Tolls {
    private static final int POLL_LIMIT = 120_000;

    Properties settings() {
        var props = new Properties();
        props.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, "k1.example.test:9092");
        props.put(ConsumerConfig.GROUP_ID_CONFIG, "bridge-tolls");
        /* props.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 1); */
        props.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, String.valueOf(POLL_LIMIT));
        props.setProperty("max.poll.records", "30"); // was 500
        props.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
            List.of(CooperativeStickyAssignor.class, RangeAssignor.class));
        return props;
    }
}
