/** Programs that ask real Apache Kafka what it does. They never see the simulator's answers. */
package partiscope;
