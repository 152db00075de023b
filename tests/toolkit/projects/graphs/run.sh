./graphs
