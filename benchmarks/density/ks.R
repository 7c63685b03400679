# Times R's ks on the cases of bench-density, and prints the reference values that the tests hold.
# Usage: Rscript ks.R

suppressMessages(library(ks))
set.seed(1)

mixture <- function(count) {
  from <- sample(5, count, replace = TRUE)
  sigma <- sqrt(c(0.5, 1, 1, 1, 1))[from]
  points <- cbind(rnorm(count, c(0, 3, 0, -3, 0)[from], sigma), rnorm(count, c(0, 0, 3, 0, -3)[from], sigma))
  pmin(pmax(points, -7), 7)
}

for (case in list(c(30, 5000, 20), c(128, 5000, 5), c(512, 5000, 2), c(2048, 5000, 1), c(256, 1e6, 2))) {
  points <- mixture(case[2])
  nodes <- rep(case[1], 2)
  run <- function() {
    which.max(kde(points, H = diag(0.09, 2), binned = TRUE, bgridsize = nodes, gridsize = nodes,
                  xmin = c(-7, -7), xmax = c(7, 7), compute.cont = FALSE)$estimate)
  }
  if (case[3] > 1) run()
  seconds <- sum(system.time(for (i in seq_len(case[3])) run())[1:2]) / case[3]
  cat(sprintf("ks/%d/%d %.0f us\n", case[1], case[2], 1e6 * seconds))
}

reference <- kde(cbind(c(0, 1, -0.5, 2), c(0, 0.5, 1, -1)), w = c(0.4, 0.8, 1.2, 1.6), H = diag(c(0.25, 0.64)),
                 binned = FALSE, eval.points = cbind(c(0, 1, 2), c(0, 1, -1)))
print(reference$estimate, digits = 10)
