./threads
