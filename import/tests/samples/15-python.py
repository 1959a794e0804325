import os
from confluent_kafka import Consumer

GROUP = "hive-scales"

def main():
    """Set 'session.timeout.ms': 1 to see it fail."""
    conf = {
        'bootstrap.servers': 'k1.example.test:9092',
        'group.id': GROUP,
        # 'heartbeat.interval.ms': 1,
        'session.timeout.ms': int(os.getenv('SESSION', '18000')),
        'max.poll.interval.ms': 10 * 60 * 1000,
        'enable.auto.commit': False,
    }
    conf['auto.offset.reset'] = 'beginning'
    try:
        consumer = Consumer(conf)
    finally:
        consumer.close()
