int count_of(long size);
