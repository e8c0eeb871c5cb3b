# Writes from_r.json: Rscript from_r.R > from_r.json. Needs pROC and rms.
suppressMessages({library(pROC); library(rms)})
set.seed(1)
y <- rep(0:1, c(52, 31))
shared <- rnorm(length(y))
p <- round(plogis(1.5 * y + shared - 1), 2)
q <- round(plogis(0.6 * y + 0.7 * shared + 0.7 * rnorm(length(y)) - 1), 2)
curve <- function(x) roc(y, x, direction = "<", quiet = TRUE)
thresholds <- c(0.1, 0.25, 0.5, 0.8)
called <- p >= 0.5
exact <- function(hits) c(mean(hits), binom.test(sum(hits), length(hits))$conf.int)
validated <- val.prob(p, y, pl = FALSE)
paired <- roc.test(curve(p), curve(q), method = "delong", paired = TRUE)
results <- list(
  y = y, p = p, q = q, thresholds = thresholds,
  auc = ci.auc(curve(p), method = "delong")[c(2, 1, 3)],
  auc_gain = c(-diff(paired$estimate), paired$conf.int),
  accuracy = exact(called == y),
  sensitivity = exact(called[y == 1]), specificity = exact(!called[y == 0]),
  ppv = exact(y[called] == 1), npv = exact(y[!called] == 0),
  brier = validated["Brier"], calibration_slope = validated["Slope"],
  calibration_intercept = coef(glm(y ~ offset(qlogis(p)), binomial)),
  net_benefit = sapply(thresholds, function(t) {
    counts <- coords(curve(p), t - 1e-9, input = "threshold", ret = c("tp", "fp"))
    (counts$tp - counts$fp * t / (1 - t)) / length(y)
  })
)
lines <- sapply(results, function(x) paste(signif(as.numeric(x), 10), collapse = ", "))
cat("{\n", paste0(' "', names(lines), '": [', lines, "]", collapse = ",\n"), "\n}\n", sep = "")
